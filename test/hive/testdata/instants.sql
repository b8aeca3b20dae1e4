CREATE EXTERNAL TABLE written (id int, s string);
INSERT INTO written VALUES (1, '2021-03-14 02:30:00'), (2, '2021-11-07 01:30:00.25'), (3, '2020-01-02 03:04:05 Asia/Tokyo'),
  (4, '2020-01-02 03:04:05.123456789+1:00'), (5, '1500-01-01'), (6, NULL), (7, '2020-01-02Z'), (8, ' 2020-01-02 '), (9, '2020-1-2'),
  (10, '2020-01-02 03:04:05.1234567891 UTC'), (11, '2020-01-02 03:04:05 Mars'), (12, '2020-01-01 18:04:05 GMT'), (13, '2020-02-30 00:00:00'),
  (14, '2020-01-02T03:04:05'), (15, '9999-12-31 23:59:59 America/New_York'), (16, '2020-01-02 03:04'), (17, '2020-01-02 24:00:00'), (18, '2020-13-01'),
  (19, '2021-02-31 10:00:00 Europe/Paris'), (20, '2021-02-32 UTC'), (21, '2021-12-31 24:00:00 UTC'), (22, '2021-12-31 24:00:01 UTC'), (23, '0000-01-01');
CREATE EXTERNAL TABLE instants (id int, z timestamp with local time zone) LOCATION '${local}/instants';
CREATE EXTERNAL TABLE as_text (id int, s string) LOCATION '${local}/instants';
INSERT INTO as_text SELECT * FROM written;

SELECT id, cast(s AS timestamp with local time zone), cast(s AS timestamp) FROM written;
SELECT * FROM instants;
SELECT id, cast(z AS string), cast(z AS varchar(12)), cast(z AS date), cast(z AS timestamp), z IS NULL FROM instants WHERE id <> 15;
SELECT id, cast(dt AS timestamp with local time zone), cast(cast(dt AS timestamp) AS timestamp with local time zone) FROM c;
SELECT id, coalesce(z, TIMESTAMPLOCALTZ '2000-01-01 00:00:00 UTC') FROM instants WHERE z IS NULL OR z > TIMESTAMPLOCALTZ '2020-01-02 00:00:00 Europe/Paris';
SELECT z, count(*) FROM instants GROUP BY z;
SELECT min(z), max(z), count(DISTINCT z) FROM instants;
SELECT x.id, y.id, y.z FROM instants x JOIN instants y ON x.z = y.z;
-- ordered
SELECT z, id FROM instants ORDER BY z DESC, id;

SET hive.strict.timestamp.conversion=false;
SELECT id, cast(ts AS bigint), cast(ts AS int), cast(ts AS double), cast(ts AS float), cast(ts AS boolean), hash(ts)
FROM (SELECT id, cast(s AS timestamp) ts FROM written) x;

SET hive.local.time.zone=Asia/Tokyo;
-- refused: HIVE_TYPE
SELECT * FROM instants;
