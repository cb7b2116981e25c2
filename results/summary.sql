-- Each metric by variant: tectum query @results/summary.sql
SELECT experiment, variant, metric, count(value) AS n, sum(status = 'failed') AS failed,
       avg(value) AS mean, stdev(value) AS sd, median(value) AS median
FROM results
GROUP BY experiment, variant, metric;
