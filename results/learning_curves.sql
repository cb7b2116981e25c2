-- Values by trial, averaged over the finished seeds.
SELECT experiment, variant, metric, phase, trial, count(value) AS n, avg(value) AS mean,
       stdev(value) / sqrt(count(value)) AS standard_error
FROM present_revisions AS revision
JOIN revision_runs ON revision_id = revision.id
JOIN runs ON runs.id = run_id AND status = 'done'
JOIN curves USING (run_id)
GROUP BY experiment, variant, metric, phase, trial;
