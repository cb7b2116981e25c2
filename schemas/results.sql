-- Format 1 of the results database. It needs no extension to read; docs/database.md is the guide.

-- Files by content: specs, included files and data.
CREATE TABLE inputs (
  sha256 TEXT PRIMARY KEY,
  content BLOB NOT NULL
) STRICT;

-- One for each state of an experiment's spec and data. `definition` is the spec without what
-- cannot change a result. `launched` is in microseconds since 1970; the latest is the present one.
CREATE TABLE revisions (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  experiment TEXT NOT NULL,
  revision INTEGER NOT NULL,
  digest TEXT NOT NULL,
  sources TEXT NOT NULL,
  definition TEXT NOT NULL,
  about TEXT,
  launched INTEGER NOT NULL,
  UNIQUE (experiment, revision)
) STRICT;

-- The data files and objective programs that a revision's runs use. Each has one content.
CREATE TABLE revision_inputs (
  revision_id INTEGER NOT NULL REFERENCES revisions (id) ON DELETE CASCADE,
  name TEXT NOT NULL,
  sha256 TEXT NOT NULL,
  PRIMARY KEY (revision_id, name)
) STRICT, WITHOUT ROWID;

-- What models are rebuilt from. `model` is the spec's model with its includes, and `programs`
-- describes the objective programs; it is never executed.
CREATE TABLE recipes (
  id INTEGER PRIMARY KEY,
  digest TEXT NOT NULL UNIQUE,
  spec_path TEXT NOT NULL,
  model TEXT NOT NULL,
  programs TEXT NOT NULL
) STRICT;

CREATE TABLE recipe_files (
  recipe_id INTEGER NOT NULL REFERENCES recipes (id) ON DELETE CASCADE,
  path TEXT NOT NULL,
  sha256 TEXT NOT NULL REFERENCES inputs (sha256),
  PRIMARY KEY (recipe_id, path)
) STRICT, WITHOUT ROWID;

-- A spec with all its parameters fixed. `params` is a JSON object in base units, `settings` the
-- same as written, and `options` lists those that came from the command line.
CREATE TABLE models (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  digest TEXT NOT NULL UNIQUE,
  recipe_id INTEGER NOT NULL REFERENCES recipes (id),
  params TEXT NOT NULL,
  settings TEXT NOT NULL,
  options TEXT NOT NULL
) STRICT;

-- A model's name within a revision.
CREATE TABLE variants (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  revision_id INTEGER NOT NULL REFERENCES revisions (id) ON DELETE CASCADE,
  model_id INTEGER NOT NULL REFERENCES models (id),
  variant TEXT NOT NULL,
  UNIQUE (model_id, revision_id),
  UNIQUE (revision_id, variant)
) STRICT;

-- Builds and machines. `sources` is the digest of Tectum's own sources.
CREATE TABLE platforms (
  id INTEGER PRIMARY KEY,
  sources TEXT NOT NULL,
  compiler TEXT NOT NULL,
  cpu TEXT NOT NULL,
  libraries TEXT NOT NULL,
  host TEXT NOT NULL,
  UNIQUE (sources, compiler, cpu, libraries, host)
) STRICT;

-- A model and a seed are a run's identity. `origin` is the file and id that a merged run first had.
CREATE TABLE runs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  model_id INTEGER NOT NULL REFERENCES models (id),
  seed INTEGER NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('done', 'failed')),
  error TEXT,
  steps INTEGER NOT NULL,
  build_seconds REAL NOT NULL,
  run_seconds REAL NOT NULL,
  platform_id INTEGER NOT NULL REFERENCES platforms (id),
  finished TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ', 'now')),
  origin TEXT,
  UNIQUE (model_id, seed)
) STRICT;

CREATE TABLE variant_runs (
  variant_id INTEGER NOT NULL REFERENCES variants (id) ON DELETE CASCADE,
  run_id INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  PRIMARY KEY (variant_id, run_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX variant_runs_by_run ON variant_runs (run_id);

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

-- What a run with `save_weights` learned.
CREATE TABLE weights (
  run_id INTEGER PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
  json TEXT NOT NULL
) STRICT;

CREATE VIEW present_revisions AS
SELECT * FROM revisions AS this
WHERE id = (SELECT id FROM revisions WHERE experiment = this.experiment
            ORDER BY launched DESC, id DESC LIMIT 1);

CREATE VIEW revision_runs AS
SELECT revision_id, run_id, variant, variant_id FROM variants JOIN variant_runs ON variant_id = id;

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

CREATE VIEW provenance AS
SELECT runs.id AS run_id, models.digest || '-' || seed AS identity, seed, spec_path,
       'params: ' || settings || char(10) || model AS resolved_spec, programs,
       sources, compiler, cpu, libraries, host, finished, origin
FROM runs
JOIN models ON models.id = model_id
JOIN recipes ON recipes.id = recipe_id
JOIN platforms ON platforms.id = platform_id;
