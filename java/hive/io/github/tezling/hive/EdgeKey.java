package io.github.tezling.hive;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.UnionTypeInfo;

/**
 * The key of an edge. For DISTINCT aggregates it ends in a union of structs. In bytes that is a marker, the
 * union's tag, the struct's marker and its fields. Go takes the first three for a smallint, the variant's label.
 */
final class EdgeKey {
  /** The name in a {@link Row} of the column that is NULL unless the key is of the first variant. */
  static final String FIRST_VARIANT = "variant 0";

  /** The types of the columns that all keys have, with the label if there are variants. */
  final List<TypeInfo> common;
  final List<List<TypeInfo>> variants = new ArrayList<>();

  private final List<String> names;
  private final String directions;
  private final String nulls;

  EdgeKey(ReduceSinkDesc writer) throws Refusal {
    TableDesc key = writer.getKeySerializeInfo();
    Vertex.refuseIf(!key.getSerdeClassName().equals("org.apache.hadoop.hive.serde2.binarysortable.BinarySortableSerDe"),
        "a key of " + key.getSerdeClassName());
    Properties properties = key.getProperties();
    directions = properties.getProperty("serialization.sort.order");
    nulls = properties.getProperty("serialization.sort.order.null");
    names = Tables.names(properties);
    common = new ArrayList<>(Tables.types(key));
    if (Fields.isSet(writer.getDistinctColumnIndices())) {
      UnionTypeInfo union = (UnionTypeInfo) common.set(common.size() - 1, TypeInfoFactory.shortTypeInfo);
      union.getAllUnionObjectTypeInfos().forEach(struct -> variants.add(Twin.parts(struct)));
    }
  }

  /** A key's smallint has its sign bit flipped, and a value's marker sorts on the other side of NULL's. */
  short label(int variant) {
    return (short) (variant << 8 ^ 0x8000 | (isNullLower(common.size() - 1) ? 1 : 0));
  }

  /** Tells whether NULL has the lower marker, before a descending column's bytes are inverted. */
  private boolean isNullLower(int column) {
    return (directions.charAt(column) == '-') == (nulls.charAt(column) == 'z');
  }

  /** Returns the bytes of the key whose columns are all NULL. */
  byte[] ofNulls() {
    byte[] markers = new byte[common.size()];
    for (int i = 0; i < markers.length; i++) {
      markers[i] = (byte) ((isNullLower(i) ? 0 : 1) ^ (directions.charAt(i) == '-' ? -1 : 0));
    }
    return markers;
  }

  /** Adds the common columns to an Edge message, and then some that sort as the last of them. */
  void put(Message edge, List<TypeInfo> further) throws Refusal {
    for (int i = 0; i < common.size() + further.size(); i++) {
      int like = Math.min(i, common.size() - 1);
      TypeInfo type = i < common.size() ? common.get(i) : further.get(i - common.size());
      Expressions.checkKey(type);
      edge.put("key_types", Expressions.type(type));
      edge.put("orders", order(directions.charAt(like), nulls.charAt(like)));
    }
  }

  /** Describes the key to its reader, and adds the common columns to its row. */
  void putCommon(Message edge, Row row) throws Refusal {
    put(edge, Collections.emptyList());
    for (int i = 0; i < common.size(); i++) {
      row.add("KEY." + names.get(i), common.get(i));
    }
  }

  void putVariants(Message edge, Row row) throws Refusal {
    for (int i = 0; i < variants.size(); i++) {
      Message variant = new Message().put("label", label(i));
      row.add("variant " + i, TypeInfoFactory.booleanTypeInfo);
      for (int field = 0; field < variants.get(i).size(); field++) {
        TypeInfo type = variants.get(i).get(field);
        Expressions.checkKey(type);
        variant.put("types", Expressions.type(type));
        row.add("KEY." + names.get(common.size() - 1) + ":" + i + "._col" + field, type);
      }
      edge.put("variants", variant);
    }
  }

  /** Returns an Order, from Hive's signs: + or -, and a or z for NULLs first or last. */
  static Message order(char direction, char nulls) {
    return new Message().put("descending", direction == '-').put("nulls_last", nulls == 'z');
  }
}
