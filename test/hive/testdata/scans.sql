SELECT * FROM a;
SELECT * FROM a_text;
SELECT count(*), count(k), sum(d), min(s) FROM nothing;
SELECT id, s FROM a WHERE k BETWEEN 10 AND 20 AND (c = 'a' OR v LIKE 'l%');

CREATE EXTERNAL TABLE a_parquet STORED AS PARQUET AS SELECT * FROM a;
SELECT * FROM a_parquet;
SELECT id FROM a_parquet WHERE dt < DATE '1969-02-11' AND d > 100;

-- Partitions of three formats, with NULL among their values.
CREATE EXTERNAL TABLE parts (id int, s string, d decimal(9,2)) PARTITIONED BY (t tinyint, dt date) STORED AS PARQUET;
INSERT INTO parts SELECT id, s, d, t, dt FROM c WHERE t < 0 OR t IS NULL;
ALTER TABLE parts SET FILEFORMAT TEXTFILE;
INSERT INTO parts SELECT id, s, d, t, dt FROM c WHERE t = 0;
ALTER TABLE parts SET FILEFORMAT ORC;
INSERT INTO parts SELECT id, s, d, t, dt FROM c WHERE t > 0;
SELECT * FROM parts;
SELECT dt, count(*) FROM parts WHERE t <> 1 OR t IS NULL GROUP BY dt;

CREATE EXTERNAL TABLE on_disk STORED AS ORC LOCATION '${local}/orc' AS SELECT * FROM b;
SELECT * FROM on_disk;

CREATE EXTERNAL TABLE avro STORED AS AVRO AS SELECT id, s FROM c;
-- refused: INPUT_FORMAT
SELECT * FROM avro;

CREATE EXTERNAL TABLE delimited (s string) TBLPROPERTIES ('textinputformat.record.delimiter'='a');
INSERT INTO delimited SELECT s FROM c;
-- refused: INPUT_FORMAT
SELECT count(*) FROM delimited;

RESET;
CREATE EXTERNAL TABLE in_sequence STORED AS SEQUENCEFILE AS SELECT * FROM b;
SELECT * FROM in_sequence;
SELECT regexp_extract(INPUT__FILE__NAME, '^(hdfs:)//[^/]+/.*/in_sequence/\\d+_0$', 1), count(*) FROM in_sequence GROUP BY INPUT__FILE__NAME;

-- A column that was added after some partitions were.
ALTER TABLE parts ADD COLUMNS (added int);
SELECT * FROM parts WHERE t >= 0;
SET hive.vectorized.execution.enabled=false;
-- refused: INPUT_FORMAT
SELECT * FROM parts;

RESET;
SELECT id, BLOCK__OFFSET__INSIDE__FILE FROM a_text WHERE k > 10;
-- refused: HIVE_OPERATOR
SELECT max(BLOCK__OFFSET__INSIDE__FILE) FROM a;
SELECT 1, 'one' UNION ALL SELECT 2, 'two';
SELECT n, count(*) FROM (SELECT explode(array(1, 2, 2)) n) x GROUP BY n;

CREATE EXTERNAL TABLE in_buckets (id int, s string) CLUSTERED BY (id) INTO 4 BUCKETS STORED AS ORC;
INSERT INTO in_buckets SELECT id, s FROM a;
SELECT * FROM in_buckets TABLESAMPLE (BUCKET 2 OUT OF 4) x;
SELECT * FROM in_buckets TABLESAMPLE (BUCKET 3 OUT OF 7 ON s) x;
SELECT id, k, s FROM noop(ON c PARTITION BY k ORDER BY id);

SET hive.exec.compress.output=true;
SELECT k, count(*) FROM a GROUP BY k;
