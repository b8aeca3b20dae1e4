CREATE EXTERNAL TABLE parts (id int, d decimal(9,2)) PARTITIONED BY (t tinyint, s string) STORED AS ORC;
INSERT INTO parts PARTITION (t=9, s='x') SELECT id, d FROM default.b;
INSERT INTO parts PARTITION (t=8, s) SELECT id, d, concat('x', translate(s, '\0', '/'), if(id % 2 = 0, '.', ':%')) FROM default.c;
INSERT OVERWRITE TABLE parts PARTITION (t=9, s='x') SELECT id, d FROM default.b WHERE length(s) > 99;
CREATE EXTERNAL TABLE days (id int, s string) PARTITIONED BY (t tinyint) STORED AS PARQUET;
INSERT INTO days SELECT id, s, t FROM default.a;
SET hive.optimize.sort.dynamic.partition.threshold=1;
INSERT OVERWRITE TABLE days SELECT id, s, t FROM default.b;
CREATE EXTERNAL TABLE parts_in_buckets (id int, s string) PARTITIONED BY (b boolean) CLUSTERED BY (id) SORTED BY (s) INTO 3 BUCKETS STORED AS ORC;
INSERT INTO parts_in_buckets SELECT id, s, b FROM default.b;
RESET;

CREATE EXTERNAL TABLE buckets (k int, s string) CLUSTERED BY (k) SORTED BY (k) INTO 4 BUCKETS STORED AS ORC;
CREATE EXTERNAL TABLE halves (id int, k int) CLUSTERED BY (k) INTO 2 BUCKETS STORED AS ORC;
FROM default.a INSERT INTO buckets SELECT k, s INSERT INTO halves SELECT id, k WHERE id < 300;
CREATE EXTERNAL TABLE counts (t tinyint, n bigint, total bigint);
CREATE EXTERNAL TABLE sums (t tinyint, n bigint, total bigint) STORED AS ORC;
FROM default.a INSERT INTO counts SELECT t, count(DISTINCT s), count(*) WHERE b GROUP BY t
  INSERT INTO sums SELECT t, count(DISTINCT s), sum(k) WHERE id > 99 GROUP BY t;
SET hive.auto.convert.join.noconditionaltask.size=5000;
SELECT count(*), sum(x.id), max(y.s) FROM by_java.halves x JOIN by_go.buckets y ON x.k = y.k;
RESET;
SET hive.exec.reducers.max=2;
INSERT OVERWRITE TABLE buckets SELECT k, s FROM default.b;
RESET;

CREATE EXTERNAL TABLE united STORED AS ORC AS SELECT id, s FROM default.b UNION ALL SELECT k, max(s) FROM default.c GROUP BY k;
INSERT INTO days SELECT id, s, t FROM default.c UNION ALL SELECT k, max(s), 1Y FROM default.c GROUP BY k;

CREATE EXTERNAL TABLE exported (id int, s string) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '${folder}/${database}';
INSERT OVERWRITE DIRECTORY '${folder}/${database}' ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' SELECT id, s FROM default.b;
SELECT INPUT__FILE__NAME LIKE '%/000000_%', * FROM exported;
