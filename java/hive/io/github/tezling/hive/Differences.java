package io.github.tezling.hive;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** The calls that a release computes otherwise than their twins do. differences.txt lists them, and explains its form. */
final class Differences {
  /** By a function's class without its package. */
  private final Map<String, List<Pattern>> calls = new HashMap<>();

  Differences(String release) {
    try (BufferedReader list = new BufferedReader(
        new InputStreamReader(Differences.class.getResourceAsStream("differences.txt"), StandardCharsets.UTF_8))) {
      for (String line = list.readLine(); line != null; line = list.readLine()) {
        String[] words = line.split(" +", 3);
        if (Arrays.asList(words[0].split(",")).contains(release)) {
          for (String function : words[1].split(",")) {
            calls.computeIfAbsent(function, name -> new ArrayList<>()).add(Pattern.compile(words[2], Pattern.DOTALL));
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  boolean include(String function, TypeInfo result, List<ExprNodeDesc> args, boolean vectorized) {
    List<Pattern> patterns = new ArrayList<>(calls.getOrDefault("*", Collections.emptyList()));
    patterns.addAll(calls.getOrDefault(function.substring(function.lastIndexOf('.') + 1), Collections.emptyList()));
    if (patterns.isEmpty()) {
      return false;
    }
    String call = (vectorized ? "vectorized " : "rows ") + result.getTypeName()
        + args.stream().map(Differences::describe).collect(Collectors.joining("; ", "(", ")")) + scales(result, args);
    return patterns.stream().anyMatch(pattern -> pattern.matcher(call).find());
  }

  private static String scales(TypeInfo result, List<ExprNodeDesc> args) {
    int[] scales = args.stream().map(ExprNodeDesc::getTypeInfo)
        .filter(DecimalTypeInfo.class::isInstance).mapToInt(type -> ((DecimalTypeInfo) type).scale()).toArray();
    boolean finer = Arrays.stream(scales).anyMatch(scale -> scale > scales[0]);
    boolean rescaled = result instanceof DecimalTypeInfo && Arrays.stream(scales).anyMatch(scale -> scale != ((DecimalTypeInfo) result).scale());
    return (finer ? " finer" : "") + (rescaled ? " rescaled" : "");
  }

  private static String describe(ExprNodeDesc arg) {
    if (!(arg instanceof ExprNodeConstantDesc)) {
      return arg.getTypeString();
    }
    Object value = ((ExprNodeConstantDesc) arg).getValue();
    return arg.getTypeString() + "=" + (value instanceof String ? value : "");
  }
}
