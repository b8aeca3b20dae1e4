SELECT k, count(*), count(s), sum(g), sum(d), sum(w), sum(f), min(c), max(v), min(ts), max(dt), max(b) FROM a GROUP BY k;
SELECT s, c, v, count(*) FROM a GROUP BY s, c, v;
SELECT d, w, f, b, count(*) FROM a GROUP BY d, w, f, b;
SELECT g, t, dt, ts, sum(id) FROM a GROUP BY g, t, dt, ts HAVING count(*) > 1;
SELECT t, avg(d), avg(k) FROM a GROUP BY t;
SELECT t, count(DISTINCT s) FROM a GROUP BY t;
SELECT DISTINCT c, b FROM a;
SELECT k, count(*) FROM nothing GROUP BY k;
-- ordered
SELECT s, w, ts, id FROM a ORDER BY s DESC NULLS FIRST, w NULLS FIRST, ts DESC, id LIMIT 700;
-- ordered
SELECT c, f, id FROM a ORDER BY c, f DESC NULLS LAST, id LIMIT 20, 30;

SET hive.map.aggr=false;
SELECT c, count(*), sum(d), max(s) FROM a GROUP BY c;

-- Here the vectorized engine yields no total for no input.
SET hive.groupby.skewindata=true;
SELECT count(*), max(s) FROM a WHERE id % 7 > 7;
SELECT count(*), max(s) FROM a;
