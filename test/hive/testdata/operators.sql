-- One query for each operator and each kind of edge. The mixed tests run these too.
CREATE EXTERNAL TABLE by_t (id int, k int, s string, d decimal(9,2), dt date) PARTITIONED BY (t tinyint) STORED AS ORC;
INSERT INTO by_t SELECT id, k, s, d, dt, t FROM a;
CREATE EXTERNAL TABLE a4 (id int, k int, s string) CLUSTERED BY (k) SORTED BY (k) INTO 4 BUCKETS STORED AS ORC;
INSERT INTO a4 SELECT id, k, s FROM a;
CREATE EXTERNAL TABLE b2 (id int, k int, s string) CLUSTERED BY (k) SORTED BY (k) INTO 2 BUCKETS STORED AS ORC;
INSERT INTO b2 SELECT id, k, s FROM b;

-- plan: Union \d+ \(SIMPLE_EDGE\)
SELECT k, count(*), max(s) FROM (SELECT k, s FROM by_t UNION ALL SELECT k, s FROM b) u GROUP BY k;
-- plan: Union \d+ \(BROADCAST_EDGE\)
SELECT by_t.id, u.id FROM by_t JOIN (SELECT id, k FROM b UNION ALL SELECT id, k FROM c) u ON by_t.k = u.k;
-- plan: sum\(DISTINCT
SELECT dt, count(DISTINCT s), sum(DISTINCT d), count(*), sum(k) FROM by_t GROUP BY dt;
-- plan: 0L.*PTF Operator
SELECT t, s, grouping(s), sum(d), rank() OVER (PARTITION BY t ORDER BY sum(d)) FROM by_t GROUP BY ROLLUP (t, s);
-- plan: Dynamic Partitioning Event Operator
SELECT by_t.id, c.id FROM by_t JOIN c ON by_t.t = c.t WHERE c.id < 3;

SET hive.auto.convert.join=false;
-- plan: Full Outer Join
SELECT by_t.id, b.id FROM by_t FULL JOIN b ON by_t.k <=> b.k AND by_t.s = b.s;

SET hive.disable.unsafe.external.table.operations=false;
SET hive.tez.bigtable.minsize.semijoin.reduction=1;
SET hive.tez.dynamic.semijoin.reduction.threshold=0;
SET hive.tez.min.bloom.filter.entries=1000;
-- plan: in_bloom_filter\(hash
SELECT by_t.id, c.id FROM by_t JOIN c ON by_t.k = c.k AND by_t.s = c.s WHERE c.id < 50;
SET hive.tez.min.bloom.filter.entries=10;
-- plan: in_bloom_filter
SELECT by_t.id, c.id FROM by_t JOIN c ON by_t.k = c.k WHERE c.id < 50;

SET hive.tez.dynamic.semijoin.reduction=false;
SET hive.auto.convert.sortmerge.join=true;
SET hive.auto.convert.join=true;
SET hive.auto.convert.join.noconditionaltask.size=1;
-- plan: Dummy Store
SELECT a4.id, b2.id, b2.s FROM a4 LEFT JOIN b2 ON a4.k = b2.k;

SET hive.auto.convert.join.noconditionaltask.size=200000;
-- plan: CUSTOM_EDGE
SELECT a4.id, a4.s, x.s FROM a4 JOIN (SELECT k, s FROM a WHERE id < 1000) x ON a4.k = x.k;

RESET;
SET hive.optimize.dynamic.partition.hashjoin=true;
SET hive.auto.convert.join.noconditionaltask.size=20000;
SET hive.exec.reducers.bytes.per.reducer=20000;
-- plan: DynamicPartitionHashJoin: true
SELECT x.id, x.s, y.s FROM a x JOIN b y ON x.k = y.k;

RESET;
SET hive.auto.convert.join=false;
SET hive.tez.cartesian-product.enabled=true;
SET tez.cartesian-product.min-ops-per-worker=1000;
SET tez.cartesian-product.max-parallelism=4;
-- plan: XPROD_EDGE
SELECT by_t.id, c.id FROM by_t JOIN c ON by_t.k > c.k + 450;

RESET;
SET hive.optimize.cte.materialize.threshold=1;
SET hive.optimize.cte.materialize.full.aggregate.only=false;
-- plan: Stage-3
WITH w AS (SELECT k, sum(d) d, max(s) s FROM by_t GROUP BY k) SELECT x.k, y.d, y.s FROM w x JOIN w y ON x.k = y.k + 1;
