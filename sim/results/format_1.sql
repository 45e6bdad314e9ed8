-- Format 1. Users query `runs` and the views; the tables named stored_* may change.

CREATE TABLE runs (
    run INTEGER PRIMARY KEY AUTOINCREMENT,
    scenario TEXT NOT NULL,
    status TEXT NOT NULL,
    started_at TEXT NOT NULL,
    version TEXT NOT NULL,
    seed INTEGER NOT NULL,
    description TEXT NOT NULL,
    baseline TEXT NOT NULL,
    source TEXT NOT NULL,
    file TEXT NOT NULL DEFAULT ''
);

CREATE TABLE stored_variants (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    name TEXT NOT NULL,
    verdict TEXT,
    expected TEXT NOT NULL,
    overloaded INTEGER NOT NULL,
    seed INTEGER NOT NULL,
    replications INTEGER NOT NULL,
    duration REAL NOT NULL,
    warmup REAL NOT NULL,
    window_width REAL NOT NULL,
    point_width REAL NOT NULL,
    UNIQUE (run, name)
);

CREATE TABLE stored_metrics (
    id INTEGER PRIMARY KEY,
    variant INTEGER NOT NULL REFERENCES stored_variants ON DELETE CASCADE,
    name TEXT NOT NULL,
    unit TEXT NOT NULL,
    windowed INTEGER NOT NULL,
    at_least INTEGER NOT NULL,
    mean REAL,
    low REAL,
    high REAL,
    defined INTEGER NOT NULL,
    UNIQUE (variant, name)
);

CREATE TABLE stored_samples (
    metric INTEGER NOT NULL REFERENCES stored_metrics ON DELETE CASCADE,
    replication INTEGER NOT NULL,
    value REAL,
    PRIMARY KEY (metric, replication)
) WITHOUT ROWID;

CREATE TABLE stored_series (
    id INTEGER PRIMARY KEY,
    variant INTEGER NOT NULL REFERENCES stored_variants ON DELETE CASCADE,
    name TEXT NOT NULL,
    unit TEXT NOT NULL,
    is_curve INTEGER NOT NULL,
    UNIQUE (variant, name)
);

CREATE TABLE stored_points (
    series INTEGER NOT NULL REFERENCES stored_series ON DELETE CASCADE,
    x REAL NOT NULL,
    mean REAL,
    min REAL,
    max REAL,
    PRIMARY KEY (series, x)
) WITHOUT ROWID;

CREATE TABLE stored_gates (
    variant INTEGER NOT NULL REFERENCES stored_variants ON DELETE CASCADE,
    position INTEGER NOT NULL,
    gate TEXT NOT NULL,
    metric TEXT NOT NULL,
    sign TEXT NOT NULL,
    threshold REAL,
    verdict TEXT,
    mean REAL,
    low REAL,
    high REAL,
    worst_replication INTEGER NOT NULL,
    PRIMARY KEY (variant, position)
) WITHOUT ROWID;

CREATE TABLE stored_rows (
    variant INTEGER NOT NULL REFERENCES stored_variants ON DELETE CASCADE,
    position INTEGER NOT NULL,
    metric TEXT NOT NULL,
    optional INTEGER NOT NULL,
    PRIMARY KEY (variant, position)
) WITHOUT ROWID;

CREATE TABLE stored_events (
    variant INTEGER NOT NULL REFERENCES stored_variants ON DELETE CASCADE,
    position INTEGER NOT NULL,
    time REAL NOT NULL,
    description TEXT NOT NULL,
    PRIMARY KEY (variant, position)
) WITHOUT ROWID;

CREATE TABLE stored_notes (
    variant INTEGER NOT NULL REFERENCES stored_variants ON DELETE CASCADE,
    position INTEGER NOT NULL,
    note TEXT NOT NULL,
    PRIMARY KEY (variant, position)
) WITHOUT ROWID;

CREATE TABLE stored_settings (
    variant INTEGER NOT NULL REFERENCES stored_variants ON DELETE CASCADE,
    position INTEGER NOT NULL,
    path TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (variant, position)
) WITHOUT ROWID;

-- At combination c, an axis of a sweep is at position c / stride % length.
CREATE TABLE stored_axes (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    axis INTEGER NOT NULL,
    position INTEGER NOT NULL,
    path TEXT NOT NULL,
    stride INTEGER NOT NULL,
    length INTEGER NOT NULL,
    unit TEXT NOT NULL,
    label TEXT NOT NULL,
    number REAL,
    PRIMARY KEY (run, axis, position)
) WITHOUT ROWID;

CREATE TABLE stored_places (
    variant INTEGER PRIMARY KEY REFERENCES stored_variants ON DELETE CASCADE,
    family TEXT NOT NULL,
    combination INTEGER NOT NULL
);

CREATE TABLE stored_solutions (
    variant INTEGER PRIMARY KEY REFERENCES stored_variants ON DELETE CASCADE,
    path TEXT NOT NULL,
    goal TEXT NOT NULL,
    unit TEXT NOT NULL,
    finding TEXT NOT NULL,
    label TEXT NOT NULL,
    value REAL,
    failing_label TEXT,
    failing_value REAL,
    monotonic INTEGER NOT NULL
);

CREATE TABLE stored_probes (
    variant INTEGER NOT NULL REFERENCES stored_variants ON DELETE CASCADE,
    probe INTEGER NOT NULL,
    gate INTEGER NOT NULL,
    label TEXT NOT NULL,
    value REAL NOT NULL,
    seed INTEGER NOT NULL,
    replications INTEGER NOT NULL,
    verdict TEXT NOT NULL,
    mean REAL,
    low REAL,
    high REAL,
    PRIMARY KEY (variant, probe, gate)
) WITHOUT ROWID;

CREATE TABLE stored_parts (
    run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    number INTEGER NOT NULL,
    count INTEGER NOT NULL,
    chosen TEXT NOT NULL
);

CREATE TABLE stored_replications (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    job INTEGER NOT NULL,
    bytes BLOB NOT NULL,
    UNIQUE (run, job)
);

CREATE VIEW variants AS
SELECT run, name AS variant, verdict, expected, overloaded, seed, replications, duration, warmup,
       window_width, point_width
FROM stored_variants;

CREATE VIEW summary AS
SELECT v.run, v.name AS variant, m.name AS metric, m.mean, m.low, m.high, m.unit, m.at_least,
       m.defined
FROM stored_variants v JOIN stored_metrics m ON m.variant = v.id;

CREATE VIEW samples AS
SELECT v.run, v.name AS variant, s.replication, m.name AS metric, s.value
FROM stored_variants v
JOIN stored_metrics m ON m.variant = v.id
JOIN stored_samples s ON s.metric = m.id;

CREATE VIEW series AS
SELECT v.run, v.name AS variant, s.name AS metric, p.x AS time, p.mean, p.max, p.min
FROM stored_variants v
JOIN stored_series s ON s.variant = v.id AND NOT s.is_curve
JOIN stored_points p ON p.series = s.id;

CREATE VIEW curves AS
SELECT v.run, v.name AS variant, s.name AS curve, p.x, p.mean, p.max, p.min
FROM stored_variants v
JOIN stored_series s ON s.variant = v.id AND s.is_curve
JOIN stored_points p ON p.series = s.id;

CREATE VIEW gates AS
SELECT v.run, v.name AS variant, g.gate, g.metric, g.threshold, g.verdict, g.mean, g.low, g.high
FROM stored_variants v JOIN stored_gates g ON g.variant = v.id;

CREATE VIEW events AS
SELECT v.run, v.name AS variant, e.time, e.description
FROM stored_variants v JOIN stored_events e ON e.variant = v.id;

CREATE VIEW notes AS
SELECT v.run, v.name AS variant, n.note
FROM stored_variants v JOIN stored_notes n ON n.variant = v.id;

CREATE VIEW settings AS
SELECT v.run, v.name AS variant, s.path, s.value
FROM stored_variants v JOIN stored_settings s ON s.variant = v.id;

CREATE VIEW sweep AS
SELECT v.run, v.name AS variant, p.family, a.path, a.label, a.number AS value
FROM stored_variants v
JOIN stored_places p ON p.variant = v.id
JOIN stored_axes a ON a.run = v.run AND a.position = p.combination / a.stride % a.length;

CREATE VIEW solutions AS
SELECT v.run, v.name AS variant, s.path, s.goal, s.finding, s.value, s.failing_value, s.monotonic
FROM stored_variants v JOIN stored_solutions s ON s.variant = v.id;

CREATE VIEW probes AS
SELECT v.run, v.name AS variant, p.probe, p.value, p.seed, p.replications, p.verdict, g.gate,
       p.mean, p.low, p.high
FROM stored_variants v
JOIN stored_probes p ON p.variant = v.id
JOIN stored_gates g ON g.variant = v.id AND g.position = p.gate;
