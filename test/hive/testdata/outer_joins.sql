SELECT a.id, a.k, b.id, b.k FROM a FULL JOIN b ON a.k = b.k;
SELECT b.id, c.id FROM b FULL JOIN c ON b.s = c.s AND b.t = c.t AND b.d > c.d;
SELECT a.id, b.id FROM a FULL JOIN b ON a.k = b.k AND a.t > 0 AND b.b;
SELECT b.id, c.id FROM b FULL JOIN c ON b.t = c.t AND b.b AND c.f > 2 AND b.k < c.k;
SELECT c.id, nothing.id FROM nothing FULL JOIN c ON c.k = nothing.k;
SELECT a.id, b.id FROM a LEFT JOIN b ON a.k = b.k AND a.t > 0 AND a.s <> 'a';
SELECT a.id, b.id FROM b RIGHT JOIN a ON a.k = b.k AND a.b AND a.d > b.d;
SELECT b.id, c.id FROM b JOIN c ON b.s <=> c.s AND b.t = c.t;
SELECT b.id, c.id FROM b LEFT JOIN c ON b.dt <=> c.dt AND b.d <=> c.d;

-- Hive's own planner puts joins on one key into one operator.
SET hive.cbo.enable=false;
SET hive.merge.nway.joins=true;
-- plan: Inner Join 0 to 1\s+Inner Join [01] to 2
SELECT a.id, b.id, c.id FROM c JOIN b ON c.k = b.k JOIN a ON a.k = b.k;
-- plan: Left Outer Join 1 to 2
SELECT a.id, b.id, c.id FROM a LEFT JOIN b ON a.k = b.k AND a.b LEFT JOIN c ON b.k = c.k;
-- plan: Full Outer Join 0 to 2
SELECT a.id, b.id, c.id FROM c FULL JOIN b ON c.k = b.k FULL JOIN a ON a.k = c.k;
-- plan: Right Outer Join 1 to 2
SELECT a.id, b.id, c.id FROM a LEFT JOIN c ON a.k = c.k RIGHT JOIN b ON b.k = c.k;
-- plan: Left Semi Join 0 to 2
SELECT a.id, b.id FROM a JOIN b ON a.k = b.k LEFT SEMI JOIN c ON a.k = c.k;

RESET;
SET hive.auto.convert.join=true;
SET hive.auto.convert.join.noconditionaltask.size=1;
SET hive.disable.unsafe.external.table.operations=false;
-- plan: Dummy Store
SELECT * FROM (SELECT k, count(*) n FROM a GROUP BY k) x LEFT JOIN (SELECT k, max(s) s FROM b GROUP BY k) y ON x.k = y.k;

RESET;
CREATE EXTERNAL TABLE old_buckets (id int, s string) CLUSTERED BY (s) INTO 3 BUCKETS STORED AS ORC TBLPROPERTIES ('bucketing_version'='1');
INSERT INTO old_buckets SELECT id, s FROM a;
SET hive.disable.unsafe.external.table.operations=false;
SET hive.auto.convert.join.noconditionaltask.size=70000;
-- plan: CUSTOM_EDGE
SELECT x.id, count(*), max(b.v) FROM old_buckets x JOIN b ON x.s = b.s GROUP BY x.id;
