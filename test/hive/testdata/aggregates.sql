SELECT t, sort_array(collect_list(k)), sort_array(collect_set(s)), sort_array(collect_set(c)), size(collect_list(f)) FROM a GROUP BY t;
SELECT sort_array(collect_set(named_struct('t', t, 'b', b))), sort_array(collect_set(d)), collect_list(if(id < 0, id, NULL)) FROM b;
SELECT collect_list(k), collect_set(s), percentile(k, 0.5), corr(k, f) FROM nothing;
SELECT k, concat_ws('|', sort_array(collect_set(v))) FROM a GROUP BY k;
SELECT t, percentile(k, 0.5), percentile(g, array(0, 0.25, 0.999, 1)), percentile(if(t > 0, id, NULL), 0.1) FROM a GROUP BY t;
SELECT t, max(named_struct('k', k, 's', s)), min(named_struct('t', b, 'k', k)), min(array(t, k)), max(array(dt)) FROM a GROUP BY t;
SELECT t, round(corr(k, f), 9), round(covar_pop(k, d), 6), round(covar_samp(f, id), 6) FROM a GROUP BY t;
SELECT id, corr(k, f), covar_pop(k, f), covar_samp(k, f) FROM c GROUP BY id;
SELECT t, sum(cast(k AS string)), sum(s), avg(cast(f AS string)), avg(v) FROM a GROUP BY t;

-- The optimizer would turn these into sums and counts.
SET hive.cbo.enable=false;
SELECT t, avg(k), avg(f), avg(d), avg(DISTINCT k) FROM a GROUP BY t;
SELECT t, avg(k), avg(f), avg(d), avg(cast(w AS decimal(28,8))) FROM a GROUP BY t;
SELECT t, round(variance(k), 6), round(var_samp(f), 6), round(stddev(d), 6), round(stddev_samp(k), 6) FROM a GROUP BY t;
SELECT id, var_pop(k), var_samp(k), stddev_pop(f), stddev_samp(f), avg(d) FROM c GROUP BY id;
SELECT avg(k), avg(d), variance(f) FROM nothing;
SET hive.map.aggr=false;
SELECT t, avg(d), round(stddev(f), 6), sort_array(collect_set(k)), percentile(k, 0.3) FROM a GROUP BY t;

-- Go would give other answers for these.
-- refused: HIVE_FUNCTION
SELECT count(*) FROM c WHERE rand() BETWEEN -2 AND 2;
-- refused: HIVE_OPERATOR
SELECT avg(w) FROM c;
-- refused: HIVE_OPERATOR
SELECT count(DISTINCT k), percentile(k, 0.25) FROM c;
-- refused: HIVE_FUNCTION
SELECT percentile_approx(f, 0.5) IS NULL FROM c;
