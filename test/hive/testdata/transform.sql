SELECT TRANSFORM(id, s, d, dt) USING 'cat' AS (id int, s string, d decimal(9,2), dt date) FROM a;
SELECT TRANSFORM(*) USING 'cat' FROM c;
SELECT TRANSFORM(id, k) USING 'cut -f 2' AS (k int, missing string) FROM a;
SELECT TRANSFORM(k) USING 'cat' AS (k) FROM nothing;
SELECT count(*) FROM (SELECT TRANSFORM(k) USING 'sed d' AS (k) FROM c) x;

-- Nested values and binaries reach a command as JSON.
SELECT TRANSFORM(array(s, 'a"\\', c), map(k, d), named_struct('d', dt, 'n', array(t, NULL)), cast(v AS binary)) USING 'cat' AS (w, x, y, z) FROM c;

-- Formats on both sides.
SELECT TRANSFORM(id, array(k, t), s) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' COLLECTION ITEMS TERMINATED BY '/'
USING 'tr , :' AS (id int, numbers array<int>, s string)
ROW FORMAT DELIMITED FIELDS TERMINATED BY ':' COLLECTION ITEMS TERMINATED BY '/' FROM c;

-- Lines end in CR or CRLF too, and the last needs no end.
SELECT TRANSFORM(id) USING "sh -c 'cat >/dev/null; printf \"a\\rb\\r\\n\\nc\"'" AS (line) FROM c;

-- A reducer's command gets its rows in order, and writes much more than it reads.
SELECT trim(n) FROM (SELECT TRANSFORM(k) USING 'uniq -c' AS (n string) FROM (SELECT k FROM a CLUSTER BY k) sorted) x;
SELECT count(*), sum(n) FROM (SELECT TRANSFORM(id) USING "awk '{for (i = 0; i < 300; i++) print $1 + i}'" AS (n int) FROM a) x;
SELECT count(*) FROM (SELECT TRANSFORM(id) USING 'cat' AS (n) FROM a LIMIT 5) x;

SET my.own-setting=é;
SELECT TRANSFORM(id) USING "sh -c 'cat >/dev/null; echo $my_own_setting $HIVE_SCRIPT_OPERATOR_ID $hive_alias $mapred_task_partition $mapreduce_task_partition; echo $mapred_task_id | cut -d _ -f 4-; env | grep -c ^tezling_hive_plan || true'"
AS (line) FROM c;

SET hive.transform.escape.input=true;
-- refused: SETTING
SELECT TRANSFORM(s) USING 'cat' AS (s) FROM c;
