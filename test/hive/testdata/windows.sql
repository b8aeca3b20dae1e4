-- The functions of one query decide together which of Hive's three evaluators it gets.
SELECT id, row_number() OVER w, rank() OVER v, dense_rank() OVER v FROM a
WINDOW w AS (PARTITION BY s ORDER BY d DESC, id), v AS (PARTITION BY t, b ORDER BY f NULLS FIRST, c);
SELECT id, percent_rank() OVER v, cume_dist() OVER v, ntile(7) OVER (PARTITION BY k ORDER BY id) FROM a WINDOW v AS (PARTITION BY t ORDER BY dt);
SELECT id, lead(k) OVER w, lag(d, 2) OVER w, lag(g, 3, 5) OVER w, lead(f, 400) OVER w FROM a WINDOW w AS (PARTITION BY t ORDER BY id);
SELECT id, lead(s, 2, 'none') OVER w, lag(ts) OVER w, lag(d, 1, 0) OVER w, lead(k, 1, id) OVER w FROM b WINDOW w AS (PARTITION BY t ORDER BY id);
SELECT id, count(*) OVER w, count(s) OVER w, sum(k) OVER w, sum(d) OVER w, avg(d) OVER w, avg(k) OVER w, avg(f) OVER w, min(w) OVER w, max(f) OVER w
FROM a WINDOW w AS (PARTITION BY k);
SELECT id, count(*) OVER w, count(d) OVER w, sum(t) OVER w, sum(w) OVER w, sum(f) OVER w, avg(k) OVER w, min(d) OVER w, max(dt) OVER w
FROM a WINDOW w AS (PARTITION BY s ORDER BY k DESC);
SELECT id, sum(k) OVER w, sum(d) OVER w, avg(d) OVER w, avg(f) OVER w, min(f) OVER w, max(w) OVER w
FROM a WINDOW w AS (PARTITION BY dt, v ORDER BY id ROWS UNBOUNDED PRECEDING);
SELECT id, sum(k) OVER w, sum(d) OVER w, avg(d) OVER w, avg(t) OVER w, min(k) OVER w, max(d) OVER w
FROM a WINDOW w AS (PARTITION BY v, dt ORDER BY id ROWS 1 PRECEDING);
SELECT id, count(*) OVER w, count(k) OVER w, sum(d) OVER w, sum(f) OVER w, avg(d) OVER w, min(s) OVER w, max(ts) OVER w, first_value(c) OVER w, last_value(k) OVER w
FROM a WINDOW w AS (PARTITION BY k ORDER BY id ROWS BETWEEN 2 PRECEDING AND 3 FOLLOWING);
SELECT id, count(k) OVER w, sum(k) OVER w, avg(f) OVER w, min(d) OVER w, first_value(s) OVER w, last_value(d) OVER w
FROM a WINDOW w AS (PARTITION BY k ORDER BY id ROWS BETWEEN 3 PRECEDING AND 1 PRECEDING);
SELECT id, count(*) OVER w, sum(k) OVER w, sum(d) OVER w, avg(k) OVER w, min(g) OVER w, last_value(d) OVER w
FROM b WINDOW w AS (PARTITION BY s ORDER BY id ROWS BETWEEN 1 PRECEDING AND UNBOUNDED FOLLOWING);
SELECT id, count(k) OVER w, sum(d) OVER w, avg(f) OVER w, max(s) OVER w, first_value(k) OVER w, last_value(k) OVER w
FROM b WINDOW w AS (PARTITION BY t ORDER BY id ROWS BETWEEN 2 FOLLOWING AND UNBOUNDED FOLLOWING);
SELECT id, count(*) OVER w, sum(t) OVER w, sum(d) OVER w, avg(t) OVER w, max(d) OVER w FROM b WINDOW w AS (PARTITION BY b ORDER BY k RANGE 10 PRECEDING);
SELECT id, count(*) OVER w, sum(k) OVER w, min(s) OVER w FROM b WINDOW w AS (PARTITION BY t ORDER BY d DESC RANGE BETWEEN 3 PRECEDING AND 5 FOLLOWING);
SELECT id, count(id) OVER w, sum(id) OVER w, count(id) OVER v, max(k) OVER v FROM b
WINDOW w AS (ORDER BY dt RANGE BETWEEN 1 FOLLOWING AND 31 FOLLOWING), v AS (PARTITION BY b ORDER BY f RANGE BETWEEN 4 PRECEDING AND 1 PRECEDING);
SELECT id, count(id) OVER w, sum(id) OVER w, count(*) OVER v, sum(id) OVER v FROM b
WINDOW w AS (PARTITION BY b ORDER BY k NULLS FIRST RANGE 20 PRECEDING), v AS (PARTITION BY b ORDER BY k DESC NULLS LAST RANGE 20 PRECEDING);
SELECT id, first_value(k) OVER w, last_value(d) OVER w, first_value(f) OVER w FROM a WINDOW w AS (PARTITION BY v, dt ORDER BY id);
SELECT id, first_value(s, true) OVER w, last_value(s) IGNORE NULLS OVER w, last_value(k, true) OVER w FROM a WINDOW w AS (PARTITION BY k ORDER BY id);
SELECT id, sum(k + 1) OVER w, sum(id) OVER w, count(1) OVER w, max(f * 2) OVER w FROM b WINDOW w AS (PARTITION BY t * t ORDER BY -id);
SELECT id, sum(id) OVER w, sum(2) OVER w, min(k - t) OVER w, avg(w) OVER w FROM b WINDOW w AS (PARTITION BY s, dt ORDER BY id ROWS 2 PRECEDING);
SELECT id, lag(id) OVER w, lead(k * 2, 2) OVER w, sum(d) OVER (), avg(w) OVER () FROM b WINDOW w AS (ORDER BY s, id DESC);
SELECT id, count(id) OVER w, sum(d) OVER w, last_value(t) OVER w, rank() OVER w FROM b WINDOW w AS (PARTITION BY b ORDER BY t, c DESC);
SELECT * FROM (SELECT id, t, rank() OVER (PARTITION BY t ORDER BY k DESC) r FROM a) v WHERE r <= 3;
SELECT id, sum(k) OVER () FROM nothing;
SELECT id, rank() OVER (ORDER BY k), sum(d) OVER (PARTITION BY t) FROM c UNION SELECT id, rank() OVER (ORDER BY g), d FROM b;
-- Many frames here hold NULLs alone.
SELECT id, sum(d) OVER w, sum(k) OVER w, sum(f) OVER w, avg(f) OVER w, max(d) OVER w
FROM a WHERE d IS NULL OR k IS NULL OR f IS NULL AND d > 100 WINDOW w AS (PARTITION BY t, dt ORDER BY id ROWS UNBOUNDED PRECEDING);
SELECT id, sum(d) OVER w, sum(k) OVER w, sum(f) OVER w, avg(k) OVER w, max(d) OVER w
FROM a WHERE d IS NULL OR k IS NULL OR f IS NULL AND d > 100 WINDOW w AS (PARTITION BY t, dt ORDER BY id ROWS BETWEEN 1 PRECEDING AND 2 FOLLOWING);
SELECT id, sum(d) OVER w, sum(k) OVER w, sum(f) OVER w, avg(k) OVER w, max(d) OVER w
FROM a WHERE d IS NULL OR k IS NULL OR f IS NULL AND d > 100 WINDOW w AS (PARTITION BY t, dt ORDER BY id ROWS BETWEEN 3 PRECEDING AND 1 PRECEDING);
SELECT id, sum(d) OVER w, sum(k) OVER w, sum(f) OVER w, avg(k) OVER w, max(d) OVER w
FROM a WHERE d IS NULL OR k IS NULL OR f IS NULL AND d > 100 WINDOW w AS (PARTITION BY t, dt ORDER BY id ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING);
SELECT id, sum(d) OVER w, sum(k) OVER w, sum(f) OVER w, avg(k) OVER w, max(d) OVER w
FROM a WHERE d IS NULL OR k IS NULL OR f IS NULL AND d > 100 WINDOW w AS (PARTITION BY t, dt ORDER BY g);
SELECT id, sum(d) OVER w, sum(k) OVER w, sum(f) OVER w, avg(k) OVER w, max(d) OVER w
FROM a WHERE d IS NULL OR k IS NULL OR f IS NULL AND d > 100 WINDOW w AS (PARTITION BY t, dt ORDER BY id RANGE 400 PRECEDING);
-- refused: HIVE_FUNCTION
SELECT id, count(DISTINCT k) OVER (PARTITION BY t) FROM c;

-- Hive gets this frame wrong in a JVM's second task of a vertex.
SET mapreduce.job.reduces=1;
SELECT id, sum(d) OVER w, sum(k) OVER w, sum(f) OVER w, avg(k) OVER w, max(d) OVER w
FROM a WHERE d IS NULL OR k IS NULL OR f IS NULL AND d > 100 WINDOW w AS (PARTITION BY t, dt ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND 1 FOLLOWING);
RESET;

-- Hive's own answer is wrong here.
SET hive.vectorized.execution.enabled=true;
-- refused: HIVE_FUNCTION
SELECT id, sum(k) OVER (PARTITION BY k ORDER BY id ROWS 1 PRECEDING) FROM c;
-- refused: HIVE_FUNCTION
SELECT id FROM (SELECT id, count(*) OVER (PARTITION BY t ORDER BY f) n FROM c) v WHERE n < 100;
-- refused: HIVE_OPERATOR
SELECT id, t, k, count(*) OVER (PARTITION BY t, k ORDER BY id) FROM c;
-- refused: HIVE_FUNCTION
SELECT id, avg(k) OVER (PARTITION BY t ORDER BY id ROWS UNBOUNDED PRECEDING) FROM c;
