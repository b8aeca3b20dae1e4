SELECT a.id, b.* FROM a JOIN b ON a.k = b.k;
SELECT a.id, c.id, c.w FROM a JOIN c ON a.s = c.s AND a.d = c.d;
SELECT b.id, c.id FROM b JOIN c ON b.c = c.c AND b.ts = c.ts AND b.w = c.w;
SELECT a.id, a.s, b.id, b.s FROM a LEFT JOIN b ON a.k = b.k;
SELECT a.id, b.id, b.k FROM a RIGHT JOIN b ON a.k = b.k AND a.t = b.t;
SELECT a.id, b.id FROM a LEFT JOIN b ON a.k = b.k AND a.d > b.d;
SELECT id FROM a WHERE k IN (SELECT k FROM b);
SELECT id FROM a WHERE EXISTS (SELECT 1 FROM b WHERE a.k = b.k AND a.f <> b.f);
SELECT id FROM a WHERE NOT EXISTS (SELECT 1 FROM b WHERE a.k = b.k);
SELECT id FROM a WHERE k NOT IN (SELECT k FROM c WHERE k IS NOT NULL);
SELECT b.id, c.id FROM b JOIN c ON b.d > c.d + 150;
SELECT b.id, nothing.id FROM b LEFT JOIN nothing ON b.k = nothing.k;
SELECT id FROM a WHERE d > (SELECT max(d) FROM c);
SELECT a.t, c.t, count(*), sum(b.d) FROM a JOIN b ON a.k = b.k JOIN c ON b.dt = c.dt GROUP BY a.t, c.t;

SET hive.auto.convert.join=true;
SET hive.vectorized.execution.enabled=true;
-- refused: HIVE_OPERATOR
SELECT id FROM a WHERE NOT EXISTS (SELECT 1 FROM c WHERE a.s = c.s AND c.id < 5);
