CREATE EXTERNAL TABLE n STORED AS ORC AS SELECT id, t,
  if(id % 7 = 0, NULL, array_slice(array(k, t, id, k), 0, 3)) AS ints,
  if(id % 11 = 0, array_slice(array('x'), 1, 1), split(concat_ws(',', v, c, 'z'), ',')) AS words,
  if(b, map('k', d, coalesce(v, 'none'), d + 1), NULL) AS prices,
  if(id % 5 = 0, NULL, named_struct('day', dt, 'moment', ts, 'x', f, 'ok', b)) AS fact,
  array(named_struct('n', g, 'tags', array(v, 'q')), named_struct('n', g + 1, 'tags', array('r'))) AS deep,
  map(coalesce(t, 9), named_struct('w', w, 'more', map('a', array(k, k)))) AS deeper
FROM a;
SELECT * FROM n;
SELECT id, ints[1], words[0], prices['k'], fact.day, deep[1].tags[0], deep.n, deeper[cast(t AS int)].`more`['a'], size(words) FROM n WHERE id % 3 = 0;
SELECT id, deep FROM n WHERE id > 2900 OR id = 1500;

-- Nested values on edges, as values and as keys.
SELECT n.ints, n.prices, n.fact, n.deeper, b.id FROM b JOIN n ON b.k = n.id;
-- ordered
SELECT id, ints, deep, deeper FROM n ORDER BY id DESC;
-- With a fixed number of reducers, Hive hashes nested keys in a way that has no twin.
SET mapreduce.job.reduces=-1;
SELECT words, count(*) FROM n GROUP BY words;
SELECT named_struct('t', t, 'day', fact.day, 'i', array(ints[1])), count(*) FROM n GROUP BY named_struct('t', t, 'day', fact.day, 'i', array(ints[1]));
-- Hive's vectorized engine fails on these keys.
SET hive.vectorized.execution.enabled=false;
-- ordered
SELECT ints, id FROM n ORDER BY ints DESC, id LIMIT 50;
-- ordered
SELECT deep, id FROM n WHERE id < 300 ORDER BY deep, id;
RESET;
-- refused: HIVE_TYPE
SELECT fact, count(*) FROM n WHERE id < 9 GROUP BY fact;

CREATE EXTERNAL TABLE n_parquet STORED AS PARQUET AS SELECT * FROM n;
SELECT * FROM n_parquet;
SELECT id, ints, words FROM n_parquet WHERE id > 2900 OR id = 1500;
SELECT id, prices FROM n_parquet;
SELECT id, fact.x, fact.moment FROM n_parquet WHERE fact.ok;

-- Hive vectorizes the scan of a table whose nested columns have one level.
CREATE EXTERNAL TABLE n_shallow STORED AS PARQUET AS SELECT id, ints, words FROM n;
SET hive.vectorized.execution.enabled=true;
-- refused: HIVE_TYPE
SELECT id, size(words) FROM n_shallow;
RESET;

CREATE EXTERNAL TABLE n_text STORED AS TEXTFILE AS SELECT * FROM n;
SELECT id, ints, words, prices, fact, deep FROM n_text;
SELECT id, deeper FROM n_text;

-- A struct that has gained a field.
ALTER TABLE n CHANGE fact fact struct<day:date,moment:timestamp,x:double,ok:boolean,added:int>;
SELECT id, fact FROM n WHERE id < 20;

SELECT id, word FROM n LATERAL VIEW explode(words) w AS word WHERE word <> 'z';
SELECT id, t, key, value FROM n LATERAL VIEW OUTER explode(prices) p AS key, value;
SELECT id, place, i, word FROM n LATERAL VIEW OUTER posexplode(ints) x AS place, i LATERAL VIEW explode(words) y AS word WHERE id < 500;
SELECT d.n, count(*), max(d.tags) FROM n LATERAL VIEW inline(deep) d GROUP BY d.n;
SELECT explode(ints) AS i FROM n;
SELECT stack(2, id, s, k) AS (number, text) FROM c;
SELECT id, name, amount FROM c LATERAL VIEW stack(3, 'k', k, 'id', id, 'none', NULL) u AS name, amount;
SELECT id, j.* FROM c LATERAL VIEW json_tuple(concat('{"k":', k, ',"o":{"f":[', f, ']},"v":"', v, '"}'), 'v', 'o', 'k', 'absent') j AS v, o, k, absent;
SELECT count(DISTINCT uuid()), min(length(uuid())) FROM c;

RESET;
SELECT id, u.* FROM c LATERAL VIEW parse_url_tuple(concat('http://me@example.org/', s, '?k=', k, '#top'), 'HOST', 'PATH', 'QUERY:k', 'REF', 'PORT') u;
SELECT array(k, t), count(*) FROM (SELECT k, t, s, d FROM a DISTRIBUTE BY array(k, t), named_struct('s', s, 'd', d)) x GROUP BY array(k, t);

-- Hive's vectorized reader of Parquet is right about arrays and maps that are full.
CREATE EXTERNAL TABLE one_level STORED AS PARQUET AS
SELECT id, array(id, 7) numbers, map('k', id * 1.5D) pairs, if(id % 5 = 0, NULL, named_struct('t', t, 'dt', dt)) fields, array(k, t) holes FROM c;
SELECT id, numbers, numbers[1], pairs, pairs['k'], fields, fields.dt FROM one_level;
SET hive.vectorized.execution.enabled=true;
-- refused: HIVE_TYPE
SELECT holes FROM one_level;

-- What Hive computes in its own way.
RESET;
-- refused: HIVE_FUNCTION
SELECT count(*) >= 0 FROM c WHERE (cast(rand() * 3 AS int), t) IN ((1, 1), (2, 0));
-- refused: HIVE_TYPE
SELECT field(k, 1, 7 DIV t), k BETWEEN 0 AND 7 DIV (t + 9) FROM c WHERE t <> 0;
SET hive.vectorized.execution.enabled=false;
CREATE EXTERNAL TABLE odd_keys (m map<int,int>) LOCATION '${local}/odd_keys';
CREATE EXTERNAL TABLE odd_text (m map<string,int>) LOCATION '${local}/odd_keys';
INSERT INTO odd_text SELECT map('x', 1, '2', id) FROM c;
-- refused: HIVE_TYPE
SELECT size(m) FROM odd_keys;
RESET;
CREATE EXTERNAL TABLE capitals (id int, s struct<Big:int>) STORED AS ORC;
INSERT INTO capitals SELECT id, named_struct('big', k) FROM c;
-- refused: HIVE_TYPE
SELECT s FROM capitals;
CREATE EXTERNAL TABLE partly_csv (s string) PARTITIONED BY (p int);
INSERT INTO partly_csv PARTITION (p = 1) SELECT v FROM c WHERE v = 'a';
ALTER TABLE partly_csv PARTITION (p = 1) SET SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde';
-- refused: INPUT_FORMAT
SELECT * FROM partly_csv;
