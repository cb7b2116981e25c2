-- Where the time and the space went, over all revisions.
SELECT experiment, revision, variant, count(*) AS runs, sum(build_seconds) AS build_seconds,
       sum(run_seconds) AS run_seconds,
       total((SELECT sum(length(data)) FROM traces WHERE run_id = runs.id)) / 1e6 AS trace_megabytes
FROM revisions
JOIN revision_runs ON revision_id = revisions.id
JOIN runs ON runs.id = revision_runs.run_id
GROUP BY experiment, revision, variant
ORDER BY sum(build_seconds + run_seconds) DESC;
