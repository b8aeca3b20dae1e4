CREATE TABLE acid (id int, k int, s string, d decimal(9,2)) STORED AS ORC TBLPROPERTIES ('transactional'='true');
INSERT INTO acid SELECT id, k, s, d FROM default.a;
INSERT INTO acid VALUES (5000, 1, 'x', 1.5);
DELETE FROM acid WHERE k % 5 = 0;
UPDATE acid SET s = concat(s, '!') WHERE k % 7 = 1;
SELECT ROW__ID, * FROM acid;
MERGE INTO acid USING (SELECT id * 20 id, k, s, d FROM default.b) x ON acid.id = x.id
  WHEN MATCHED AND x.k < 100 THEN DELETE WHEN MATCHED THEN UPDATE SET d = x.d WHEN NOT MATCHED THEN INSERT VALUES (x.id, x.k, x.s, x.d);
SELECT ROW__ID, * FROM acid WHERE k > 100;
INSERT OVERWRITE TABLE acid SELECT id, k, s, d FROM default.c;
SELECT count(*), sum(d) FROM acid;

CREATE TABLE acid_parts (id int, s string) PARTITIONED BY (b boolean) CLUSTERED BY (id) INTO 2 BUCKETS STORED AS ORC TBLPROPERTIES ('transactional'='true');
INSERT INTO acid_parts SELECT id, s, b FROM default.b WHERE b IS NOT NULL;
INSERT INTO acid_parts PARTITION (b=true) SELECT id + 1000, s FROM default.c;
UPDATE acid_parts SET s = 'new' WHERE id % 3 = 0;
DELETE FROM acid_parts WHERE id % 4 = 0;
SET hive.vectorized.execution.enabled=false;
SELECT ROW__ID, * FROM acid_parts;
RESET;

CREATE TABLE appended (id int, s string) PARTITIONED BY (t tinyint) STORED AS PARQUET TBLPROPERTIES ('transactional'='true', 'transactional_properties'='insert_only');
INSERT INTO appended SELECT id, s, t FROM default.b;
INSERT OVERWRITE TABLE appended PARTITION (t=1) SELECT id, s FROM default.c;
SELECT * FROM appended;

CREATE TABLE converted STORED AS ORC AS SELECT id, s FROM default.a;
ALTER TABLE converted SET TBLPROPERTIES ('transactional'='true', 'EXTERNAL'='false');
DELETE FROM converted WHERE id % 9 = 0;
SELECT ROW__ID, * FROM converted;
