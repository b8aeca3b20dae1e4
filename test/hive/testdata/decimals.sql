CREATE EXTERNAL TABLE factors (a decimal(5,2), z decimal(3,1), w decimal(38,10));
INSERT INTO factors VALUES (1.25, 2.5, 3.125), (-999.99, 99.9, 0.0000000001), (NULL, 1, 1);
SELECT a * z, a + z, z * w FROM factors;

-- Hive's vectorized engine loses the last factor here.
SET hive.vectorized.execution.enabled=true;
-- refused: HIVE_TYPE
SELECT a * z * w FROM factors;
