-- Each partition keeps the types that its table had. The columns are named after the old type and the new.
CREATE EXTERNAL TABLE retyped_text (id int,
  i_l int, t_s tinyint, i_c int, l_x bigint, i_d int, d_e decimal(9,2), d_x decimal(9,2), f_x float, s_v string, c_s char(9), v_c varchar(9), l_f bigint, d_f decimal(9,2), dt_s date, ts_s timestamp, x_s double, f_s float)
PARTITIONED BY (p int) STORED AS TEXTFILE;
INSERT INTO retyped_text PARTITION (p = 1) SELECT id, id, t, id, id * 9007199254740993, id, d, d, d, s, s, s, id * 9007199254740993, d, dt, dt + INTERVAL '1.5' SECOND, d / 7, d / 7 FROM c;
ALTER TABLE retyped_text CHANGE i_l i_l bigint;
ALTER TABLE retyped_text CHANGE t_s t_s string;
ALTER TABLE retyped_text CHANGE i_c i_c char(2);
ALTER TABLE retyped_text CHANGE l_x l_x double;
ALTER TABLE retyped_text CHANGE i_d i_d decimal(4,2);
ALTER TABLE retyped_text CHANGE d_e d_e decimal(12,4);
ALTER TABLE retyped_text CHANGE d_x d_x double;
ALTER TABLE retyped_text CHANGE f_x f_x double;
ALTER TABLE retyped_text CHANGE s_v s_v varchar(3);
ALTER TABLE retyped_text CHANGE c_s c_s string;
ALTER TABLE retyped_text CHANGE v_c v_c char(4);
ALTER TABLE retyped_text CHANGE l_f l_f float;
ALTER TABLE retyped_text CHANGE d_f d_f float;
ALTER TABLE retyped_text CHANGE dt_s dt_s string;
ALTER TABLE retyped_text CHANGE ts_s ts_s string;
ALTER TABLE retyped_text CHANGE x_s x_s string;
ALTER TABLE retyped_text CHANGE f_s f_s varchar(6);
INSERT INTO retyped_text PARTITION (p = 2) SELECT id, id, t, id, id * 9007199254740993, id, d, d, d, s, s, s, id * 9007199254740993, d, dt, dt + INTERVAL '1.5' SECOND, d / 7, d / 7 FROM c;
SELECT id, p, i_l, t_s, l_x, i_d, d_e, d_x, f_x, c_s, length(c_s), l_f, d_f, dt_s, ts_s, x_s FROM retyped_text;
SET hive.vectorized.execution.enabled=false;
SELECT id, p, i_c, s_v, v_c, f_s, length(i_c), length(s_v), length(v_c), length(f_s) FROM retyped_text;
SET hive.vectorized.execution.enabled=true;
-- refused: HIVE_TYPE
SELECT length(s_v) FROM retyped_text;
RESET;
SELECT id, p FROM retyped_text WHERE i_l > 20 AND t_s = '1';

CREATE EXTERNAL TABLE retyped_orc (id int,
  i_l int, t_s tinyint, i_c int, l_x bigint, i_d int, d_e decimal(9,2), d_x decimal(9,2), f_x float, s_v string, c_s char(9), v_c varchar(9))
PARTITIONED BY (p int) STORED AS ORC;
INSERT INTO retyped_orc PARTITION (p = 1) SELECT id, id, t, id, id * 9007199254740993, id, d, d, d, s, s, s FROM c;
ALTER TABLE retyped_orc CHANGE i_l i_l bigint;
ALTER TABLE retyped_orc CHANGE t_s t_s string;
ALTER TABLE retyped_orc CHANGE i_c i_c char(2);
ALTER TABLE retyped_orc CHANGE l_x l_x double;
ALTER TABLE retyped_orc CHANGE i_d i_d decimal(4,2);
ALTER TABLE retyped_orc CHANGE d_e d_e decimal(12,4);
ALTER TABLE retyped_orc CHANGE d_x d_x double;
ALTER TABLE retyped_orc CHANGE f_x f_x double;
ALTER TABLE retyped_orc CHANGE s_v s_v varchar(3);
ALTER TABLE retyped_orc CHANGE c_s c_s string;
ALTER TABLE retyped_orc CHANGE v_c v_c char(4);
INSERT INTO retyped_orc PARTITION (p = 2) SELECT id, id, t, id, id * 9007199254740993, id, d, d, d, s, s, s FROM c;
SELECT *, length(i_c), length(s_v), length(c_s), length(v_c) FROM retyped_orc;
SELECT id, p FROM retyped_orc WHERE i_l > 20 AND t_s = '1' AND l_x > 5;

SET hive.vectorized.execution.enabled=true;
CREATE EXTERNAL TABLE retyped_parquet (id int,
  i_l int, l_x bigint, f_x float, s_v string)
PARTITIONED BY (p int) STORED AS PARQUET;
INSERT INTO retyped_parquet PARTITION (p = 1) SELECT id, id, id * 9007199254740993, d, s FROM c;
ALTER TABLE retyped_parquet CHANGE i_l i_l bigint;
ALTER TABLE retyped_parquet CHANGE l_x l_x double;
ALTER TABLE retyped_parquet CHANGE f_x f_x double;
ALTER TABLE retyped_parquet CHANGE s_v s_v varchar(3);
INSERT INTO retyped_parquet PARTITION (p = 2) SELECT id, id, id * 9007199254740993, d, s FROM c;
SELECT *, length(s_v) FROM retyped_parquet;
