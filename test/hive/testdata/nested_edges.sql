-- What Go and Java pass each other for nested values, and for aggregates whose partial results are nested.
SELECT id, array(k, t), map(coalesce(v, ''), array(d)), named_struct('day', dt, 'moment', ts, 'x', f, 'ok', b, 'c', c, 'w', w) FROM b DISTRIBUTE BY id;
SET mapreduce.job.reduces=-1;
SELECT named_struct('s', s, 'day', dt, 'i', array(t)), count(*) FROM b GROUP BY named_struct('s', s, 'day', dt, 'i', array(t));
SELECT t, sort_array(collect_list(k)), sort_array(collect_set(c)), percentile(k, 0.5), percentile(g, array(0, 0.25)), max(array(t, k)) FROM a GROUP BY t;
SET hive.cbo.enable=false;
SELECT t, avg(k), avg(d), round(variance(k), 6), round(stddev_samp(f), 6) FROM a GROUP BY t;
SELECT t, round(corr(k, f), 9), round(covar_pop(k, d), 6), round(covar_samp(f, id), 6) FROM a GROUP BY t;
