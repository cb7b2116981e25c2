-- Why runs of the present revisions failed.
SELECT experiment, variant, error, count(*) AS runs, min(run_id) AS example
FROM present_revisions AS revision
JOIN revision_runs ON revision_id = revision.id
JOIN runs ON runs.id = run_id
WHERE status = 'failed'
GROUP BY experiment, variant, error;
