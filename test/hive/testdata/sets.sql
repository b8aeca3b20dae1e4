SELECT id, s FROM b UNION ALL SELECT k, v FROM c UNION ALL SELECT id, s FROM nothing;
SELECT s, t FROM b UNION SELECT s, t FROM c;
SELECT count(*), sum(d) FROM (SELECT d FROM b UNION ALL SELECT max(d) FROM a GROUP BY k) u;
SELECT s, t FROM b INTERSECT SELECT s, t FROM c;
SELECT s, t FROM b EXCEPT SELECT s, t FROM c;
SELECT t, c, b, GROUPING__ID, count(*), sum(w) FROM a GROUP BY CUBE (t, c, b);
SELECT dt, s, grouping(dt, s), min(f) FROM a GROUP BY dt, s GROUPING SETS ((dt), (s), ());
SELECT k, count(*), sum(d) FROM nothing GROUP BY ROLLUP (k);
SELECT t, b, s, c, v, count(*) FROM c GROUP BY CUBE (t, b, s, c, v);
SELECT count(DISTINCT s, t), count(DISTINCT dt) FROM a;
SELECT sum(DISTINCT k), avg(DISTINCT d), count(DISTINCT c, b), max(ts), count(*) FROM a;
SELECT t, b, sum(DISTINCT w), count(DISTINCT s), count(*) FROM a GROUP BY ROLLUP (t, b);

SET hive.map.aggr=false;
SELECT t, sum(DISTINCT k), sum(k), count(DISTINCT v), count(*), min(t), sum(d) FROM a GROUP BY t;

RESET;
SET hive.tez.auto.reducer.parallelism=true;
SET hive.exec.reducers.bytes.per.reducer=5000;
SELECT a.k, count(*), sum(b.d) FROM a JOIN b ON a.t = b.t GROUP BY a.k;
