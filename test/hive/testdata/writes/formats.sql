CREATE EXTERNAL TABLE as_orc STORED AS ORC AS SELECT * FROM default.a;
INSERT INTO as_orc SELECT * FROM default.c;
INSERT OVERWRITE TABLE as_orc SELECT * FROM default.b;
CREATE EXTERNAL TABLE as_parquet STORED AS PARQUET AS SELECT * FROM default.a;
CREATE EXTERNAL TABLE as_text STORED AS TEXTFILE AS SELECT * FROM default.a;
INSERT OVERWRITE TABLE as_text SELECT * FROM default.a WHERE length(s) > 99;
CREATE EXTERNAL TABLE as_sequence STORED AS SEQUENCEFILE AS SELECT * FROM default.a;
CREATE EXTERNAL TABLE of_nothing STORED AS ORC AS SELECT * FROM default.nothing;

CREATE VIEW odd AS SELECT id, cast(k AS smallint) sm, cast(f AS float) fl, cast(s AS binary) bin, date_sub(dt, 200000) old_day,
  cast(date_sub(dt, 200000) AS timestamp) old_time, TIMESTAMP '1970-01-01 00:00:00' + INTERVAL '0.3' SECOND - (ts - TIMESTAMP '1960-03-04 05:06:00') near_epoch,
  if(b, array(k, id), NULL) ks, map(coalesce(s, ''), d) m, named_struct('ts', ts, 'in', array(array(v))) r
  FROM default.b;
CREATE EXTERNAL TABLE odd_orc STORED AS ORC TBLPROPERTIES ('orc.compress'='SNAPPY') AS SELECT * FROM odd;
CREATE EXTERNAL TABLE odd_parquet STORED AS PARQUET TBLPROPERTIES ('parquet.compression'='GZIP') AS SELECT * FROM odd;
CREATE EXTERNAL TABLE odd_text AS SELECT * FROM odd;
CREATE EXTERNAL TABLE merged STORED AS ORC AS SELECT * FROM odd;
INSERT INTO merged SELECT * FROM odd;
SET hive.concatenate.external.table=true;
ALTER TABLE merged CONCATENATE;
RESET;
SELECT * FROM merged WHERE fl > 1;

CREATE EXTERNAL TABLE edges STORED AS ORC AS SELECT id, if(id = 7, cast('NaN' AS double), f) f, cast(if(id = 9, 'NaN', f) AS float) fl,
  if(id = 5, TIMESTAMP '1969-12-31 23:59:59.5', TIMESTAMP '1960-01-01 00:00:00') ts FROM default.c;
SELECT id FROM edges WHERE f <= 3 AND fl BETWEEN -2 AND 9;
SELECT id, ts FROM edges WHERE ts >= TIMESTAMP '1970-01-01 00:00:00';

CREATE EXTERNAL TABLE indexed STORED AS ORC
  TBLPROPERTIES ('orc.compress'='ZSTD', 'orc.row.index.stride'='1000', 'orc.bloom.filter.columns'='id,s,v,d,f,dt,ts,w')
  AS SELECT a.id * 60 + c.id id, concat(a.s, a.id) s, a.v, a.c, a.d, a.w, a.f, a.dt, a.ts, a.b FROM default.a JOIN default.c WHERE c.id < 8 ORDER BY id;
SELECT id, s, v, d, w, f, dt, ts, b FROM indexed WHERE id IN (5, 61, 90003, 179947) OR s = 'ab2000';
SELECT count(*), sum(id) FROM indexed WHERE id > 100000 AND d = 10.25 AND c = 'ab' OR f = 2.5 AND dt = DATE '1969-02-11' OR ts = TIMESTAMP '1960-03-04 05:06:01.123456789';

SET hive.exec.compress.output=true;
CREATE EXTERNAL TABLE packed_text AS SELECT id, s FROM default.a;
CREATE EXTERNAL TABLE packed_sequence STORED AS SEQUENCEFILE AS SELECT id, s FROM default.a;
RESET;

SET hive.stats.autogather=false;
CREATE EXTERNAL TABLE unknown AS SELECT * FROM default.b;
CREATE EXTERNAL TABLE unknown_orc PARTITIONED BY (b) STORED AS ORC AS SELECT id, s, b FROM default.b;
CREATE TABLE unknown_acid STORED AS ORC TBLPROPERTIES ('transactional'='true') AS SELECT id, s FROM default.b;
DELETE FROM unknown_acid WHERE id % 3 = 0;
RESET;
ANALYZE TABLE unknown COMPUTE STATISTICS;
ANALYZE TABLE unknown COMPUTE STATISTICS FOR COLUMNS;
ANALYZE TABLE unknown_orc COMPUTE STATISTICS FOR COLUMNS;
ANALYZE TABLE unknown_acid COMPUTE STATISTICS;
ANALYZE TABLE unknown_acid COMPUTE STATISTICS FOR COLUMNS;

-- refused: OUTPUT_FORMAT
CREATE EXTERNAL TABLE with_bloom STORED AS PARQUET TBLPROPERTIES ('parquet.bloom.filter.enabled'='true') AS SELECT id FROM default.c;
