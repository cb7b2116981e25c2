-- Each metric against each parameter that varies, pooled over the other parameters.
WITH means AS (
  SELECT experiment, param.key AS parameter, param.value AS setting, metric,
         count(results.value) AS n, sum(status = 'failed') AS failed, avg(results.value) AS mean,
         count(*) OVER (PARTITION BY experiment, param.key, metric) AS settings
  FROM results, json_each(params) AS param
  GROUP BY experiment, parameter, setting, metric
)
SELECT experiment, parameter, setting, metric, n, failed, mean FROM means WHERE settings > 1;
