package io.github.tezling.hive;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * The allow-list of the plan's fields. A field is listed if the hook reads it, or if it cannot
 * change what a task does to its rows. Any other field must be unset, so neither an option without
 * a twin nor one that a vendor has added can go unnoticed.
 */
final class Fields {
  private static final Map<String, Set<String>> KNOWN = new HashMap<>();

  static {
    allow("AbstractOperatorDesc",
        "vectorMode vectorDesc statistics memNeeded memAvailable bucketingVersion colExprMap computedFields");
    allow("BaseWork",
        "name tag dummyOps sortColNames gatheringStats reservedMemoryMB vectorizationExamined vectorizationEnabled"
        + " vectorizedRowBatchCtx useVectorizedInputFileFormat inputFormatSupportSet supportSetInUse"
        + " supportRemovedReasons groupByVectorOutput allNative usesVectorUDFAdaptor vectorizedVertexNum"
        + " vectorizedTestingReducerBatchSize inputSourceToRuntimeValuesInfo");
    allow("MapWork",
        "pathToAliases pathToPartitionInfo aliasToWork aliasToPartnInfo bucketedColsByDirectory"
        + " sortedColsByDirectory tmpHDFSPath tmpPathForPartitionPruning numMapTasks maxSplitSize minSplitSize"
        + " minSplitSizePerNode minSplitSizePerRack leftInputJoin baseSrc mapAliases mapperCannotSpanPartns"
        + " doSplitsGrouping notEnabledInputFileFormatReason vectorizationInputFileFormatClassNameSet"
        + " vectorPartitionDescList vectorizationEnabledConditionsMet vectorizationEnabledConditionsNotMet"
        + " includedBuckets llapIoDesc probeDecodeContext eventSourceTableDescMap eventSourceColumnNameMap"
        + " eventSourceColumnTypeMap eventSourcePartKeyExprMap eventSourcePredicateExprMap dummyTableScan");
    allow("ReduceWork",
        "keyDesc tagToValueDesc reducer numReduceTasks needsTagging tagToInput isAutoReduceParallelism isSlowStart"
        + " minReduceTasks maxReduceTasks minSrcFraction maxSrcFraction keyObjectInspector valueObjectInspector"
        + " reduceVectorizationEnabled vectorReduceEngine vectorReduceColumnSortOrder vectorReduceColumnNullOrder");
    allow("MergeJoinWork", "mergeJoinOp bigTableWork mergeWorkList");
    allow("PartitionDesc",
        "tableDesc partSpec inputFileFormatClass outputFileFormatClass properties baseFileName vectorPartitionDesc");
    allow("TableDesc", "inputFileFormatClass outputFileFormatClass properties");
    allow("TableScanDesc",
        "alias virtualCols statsAggKeyPrefix partColumns rowLimit statsReliable filterExpr serializedFilterExpr"
        + " neededColumnIDs neededColumns neededNestedColumnPaths referencedColumns dbName tableName vectorized"
        + " probeDecodeContext tableMetadata includedBuckets numBuckets tableSample isTranscationalTable acidOperationalProperties"
        + " gatherStats tmpStatsDir");
    allow("FilterDesc", "predicate syntheticJoinPredicate isSamplingPred");
    allow("SelectDesc", "colList outputColumnNames selectStar selStarNoCompute");
    allow("GroupByDesc",
        "mode bucketGroup keys groupingSetPosition aggregators outputColumnNames groupByMemoryUsage memoryThreshold"
        + " minReductionHashAggr minReductionHashAggrLowerBound hashAggrFlushPercent listGroupingSets groupingSetsPresent");
    allow("AggregationDesc",
        "genericUDAFName parameters distinct mode genericUDAFEvaluatorClassName genericUDAFWritableEvaluator");
    allow("TopNKeyDesc",
        "topN columnSortOrder nullOrder keyColumns partitionKeyColumns efficiencyThreshold checkEfficiencyNumBatches"
        + " checkEfficiencyNumRows maxNumberOfPartitions");
    allow("ScriptDesc",
        "scriptCmd scriptOutputInfo inRecordWriterClass scriptInputInfo outRecordReaderClass scriptErrInfo errRecordReaderClass");
    allow("UDTFDesc", "genericUDTF outerLV");
    allow("ForwardDesc", "");
    allow("LateralViewForwardDesc", "");
    allow("LateralViewJoinDesc", "numSelColumns outputInternalColNames");
    allow("LimitDesc", "offset limit leastRows");
    allow("JoinDesc",
        "skewKeyDefinition exprs filters residualFilterExprs filterMap nullsafes outputColumnNames noOuterJoin conds"
        + " tagOrder keyTableDesc fixedAsSorted memoryMonitorInfo fkJoinTableIndex nonFkSideIsFiltered");
    allow("MapJoinDesc",
        "keys keyTblDesc valueTblDescs valueFilteredTblDescs posBigTable valueIndices retainList parentToInput"
        + " parentKeyCounts parentDataSizes dumpFilePrefix hashtableMemoryUsage genJoinKeys isHybridHashJoin cacheKey"
        + " isBucketMapJoin bigTableBucketNumMapping isDynamicPartitionHashJoin");
    allow("CommonMergeJoinDesc", "numBuckets mapJoinConversionPos");
    allow("JoinCondDesc", "left right type");
    allow("ReduceSinkDesc",
        "keyCols outputKeyColumnNames valueCols outputValueColumnNames keySerializeInfo valueSerializeInfo tag"
        + " numDistributionKeys outputName partitionCols numReducers numBuckets bucketCols topN topNMemoryUsage mapGroupBy"
        + " isPTFReduceSink skipTag reduceTraits writeType distinctColumnIndices forwarding");
    allow("FileSinkDesc",
        "dpSortState dirName statsKeyPref tableInfo destTableId canBeMerged totalFiles numFiles moveTaskId"
        + " linkedFileSink statsReliable statsTmpDir writeType writeOperation statementId maxStmtId destPath"
        + " isHiveServerQuery filesToFetch isQuery isInsertOverwrite lbCtx temporary materialization isCTASorCM"
        + " compressed compressCodec compressType multiFileSpray partitionCols dpCtx staticSpec gatherStats tableWriteId mmWriteId"
        + " isMmCtas isDirectInsert acidOperation deleteOfSplitUpdate");
    allow("DynamicPartitionCtx", "partSpec numDPCols numSPCols spPath rootPath numBuckets spNames dpNames defaultPartName maxPartsPerNode");
    allow("AppMasterEventDesc", "table vertexName inputName");
    allow("DynamicPruningEventDesc", "targetColumnName targetColumnType partKey predicate");
    allow("PTFDesc", "funcDef llInfo isMapSide");
    allow("ptf.PTFInputDef", "expressionTreeString outputShape alias");
    allow("ptf.PartitionedTableFunctionDef",
        "name resolverClassName rawInputShape carryForwardNames input partition order tFunction");
    allow("ptf.WindowTableFunctionDef", "windowFunctions rankLimit rankLimitFunction");
    allow("ptf.PTFExpressionDef", "expressionTreeString exprNode");
    allow("ptf.WindowExpressionDef", "alias");
    allow("ptf.WindowFunctionDef", "name isStar args windowFrame wFnEval pivotResult respectNulls");
  }

  private Fields() {}

  private static void allow(String type, String fields) {
    KNOWN.put("org.apache.hadoop.hive.ql.plan." + type, new HashSet<>(Arrays.asList(fields.split(" "))));
  }

  /** Refuses a part of the plan that is of an unknown class, or has a field set that is not listed. */
  static void check(Object part) throws Refusal {
    for (Class<?> type = part.getClass(); type != Object.class; type = type.getSuperclass()) {
      Set<String> known = KNOWN.get(type.getName());
      if (known == null) {
        throw new Refusal(Refusal.Code.HIVE_OPERATOR, "the plan's " + type.getName() + " has no Go twin");
      }
      for (Field field : type.getDeclaredFields()) {
        if (reachesTasks(field) && !known.contains(field.getName()) && isSet(Api.read(field, part))) {
          throw new Refusal(Refusal.Code.HIVE_OPERATOR,
              "the option " + field.getName() + " of " + type.getSimpleName() + " has no Go twin");
        }
      }
    }
  }

  private static boolean reachesTasks(Field field) {
    return (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0;
  }

  /** Returns false for null, false, zero and what is empty. */
  static boolean isSet(Object value) {
    if (value instanceof Boolean) {
      return (Boolean) value;
    }
    if (value instanceof Number) {
      return ((Number) value).doubleValue() != 0;
    }
    if (value instanceof Collection) {
      return !((Collection<?>) value).isEmpty();
    }
    if (value instanceof Map) {
      return !((Map<?, ?>) value).isEmpty();
    }
    if (value != null && value.getClass().isArray()) {
      return Array.getLength(value) > 0;
    }
    return value != null && !"".equals(value);
  }
}
