CREATE EXTERNAL TABLE factors (a decimal(5,2), z decimal(3,1), w decimal(38,10));
INSERT INTO factors VALUES (1.25, 2.5, 3.125), (-999.99, 99.9, 0.0000000001), (NULL, 1, 1);
SELECT a * z, a + z, z * w FROM factors;

-- In a long division, Hive's vectorized engine neither rounds nor checks the cast of a column that it holds in longs.
CREATE EXTERNAL TABLE sums (x decimal(17,2), y decimal(17,2), e decimal(18,16)) STORED AS ORC;
INSERT INTO sums VALUES (1.25, 3, 0.1234567890123456), (999999999999999.99, 7, 99.5), (5, -123456789012.34, 0.00001), (1, 0, NULL);
SELECT cast(x AS decimal(15,4)) / cast(y AS decimal(15,4)) * 100, cast(e AS decimal(15,0)) / cast(x AS decimal(15,4)),
  1234567890.5 / cast(e AS decimal(15,4)), cast(x AS decimal(15,4)) / 0.123456789 FROM sums;
SELECT e, cast(sum(x) AS decimal(15,4)) / cast(max(y) AS decimal(15,4)) FROM sums GROUP BY e;
SELECT x, rank() OVER (ORDER BY cast(x AS decimal(15,4)) / cast(y AS decimal(15,4))) FROM sums;

-- Hive's vectorized engine loses the last factor here.
SET hive.vectorized.execution.enabled=true;
-- refused: HIVE_TYPE
SELECT a * z * w FROM factors;
