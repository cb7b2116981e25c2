-- Format 1 of the results database. It needs no extension to read.

-- Files by content: specs, included files and data.
CREATE TABLE inputs (
  sha256 TEXT PRIMARY KEY,
  content BLOB NOT NULL
) STRICT;

-- One for each state of an experiment's spec. The most recently launched is the present one.
CREATE TABLE revisions (
  id INTEGER PRIMARY KEY,
  experiment TEXT NOT NULL,
  revision INTEGER NOT NULL,
  digest TEXT NOT NULL,
  about TEXT,
  spec TEXT NOT NULL REFERENCES inputs (sha256),
  launch INTEGER NOT NULL,
  UNIQUE (experiment, digest)
) STRICT;

-- A spec with all its parameters fixed. `params` is a JSON object in base units.
CREATE TABLE models (
  id INTEGER PRIMARY KEY,
  digest TEXT NOT NULL UNIQUE,
  params TEXT NOT NULL
) STRICT;

-- A model and a seed are a run's identity.
CREATE TABLE runs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  model_id INTEGER NOT NULL REFERENCES models (id),
  seed INTEGER NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('done', 'failed')),
  error TEXT,
  steps INTEGER NOT NULL,
  build_seconds REAL NOT NULL,
  run_seconds REAL NOT NULL,
  finished TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now')),
  UNIQUE (model_id, seed)
) STRICT;

CREATE TABLE revision_runs (
  revision_id INTEGER NOT NULL REFERENCES revisions (id) ON DELETE CASCADE,
  run_id INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  variant TEXT NOT NULL,
  PRIMARY KEY (revision_id, run_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX revision_runs_by_run ON revision_runs (run_id);

-- NaN is stored as NULL.
CREATE TABLE metrics (
  run_id INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  position INTEGER NOT NULL,
  metric TEXT NOT NULL,
  value REAL,
  PRIMARY KEY (run_id, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE curves (
  run_id INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  metric TEXT NOT NULL,
  phase TEXT NOT NULL,
  trial INTEGER NOT NULL,
  value REAL
) STRICT;
CREATE INDEX curves_by_run ON curves (run_id);

-- `shape` is a JSON list: of one sample, or the number of cells.
CREATE TABLE probes (
  run_id INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  probe TEXT NOT NULL,
  kind TEXT NOT NULL CHECK (kind IN ('signal', 'spikes')),
  shape TEXT NOT NULL,
  width INTEGER NOT NULL,
  PRIMARY KEY (run_id, probe)
) STRICT, WITHOUT ROWID;

-- Each chunk is rows of little-endian doubles: the time, then `width` values.
CREATE TABLE traces (
  run_id INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  probe TEXT NOT NULL,
  chunk INTEGER NOT NULL,
  data BLOB NOT NULL,
  PRIMARY KEY (run_id, probe, chunk)
) STRICT;

CREATE VIEW present_revisions AS
SELECT * FROM revisions AS this
WHERE launch = (SELECT max(launch) FROM revisions WHERE experiment = this.experiment);

CREATE VIEW all_results AS
SELECT runs.id AS run_id, experiment, revision, variant, seed, status, params, metric, value
FROM revisions
JOIN revision_runs ON revision_id = revisions.id
JOIN runs ON runs.id = revision_runs.run_id
JOIN models ON models.id = model_id
LEFT JOIN metrics ON metrics.run_id = runs.id;

CREATE VIEW results AS
SELECT run_id, experiment, variant, seed, status, params, metric, value
FROM all_results
WHERE (experiment, revision) IN (SELECT experiment, revision FROM present_revisions);
