-- From format 1 to 2. A point also has its values in the first replication alone, which "What
-- happened" describes. They are null in the runs that were stored before.

ALTER TABLE stored_points ADD COLUMN first_mean REAL;
ALTER TABLE stored_points ADD COLUMN first_min REAL;
ALTER TABLE stored_points ADD COLUMN first_max REAL;

CREATE VIEW first_series AS
SELECT v.run, v.name AS variant, s.name AS metric, p.x AS time, p.first_mean AS mean,
       p.first_max AS max, p.first_min AS min
FROM stored_variants v
JOIN stored_series s ON s.variant = v.id AND NOT s.is_curve
JOIN stored_points p ON p.series = s.id
WHERE p.first_mean IS NOT NULL;

-- A detail is a note that bears on no verdict, which the terminal prints only under --verbose.
ALTER TABLE stored_notes ADD COLUMN is_detail INTEGER NOT NULL DEFAULT 0;

-- The call graph. A variant's components are its workloads and then its tiers, and `position` gives
-- their order. An edge names its two ends, and a caller may have any number of edges.
CREATE TABLE stored_components (
    variant INTEGER NOT NULL REFERENCES stored_variants ON DELETE CASCADE,
    position INTEGER NOT NULL,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    nodes INTEGER,
    PRIMARY KEY (variant, position)
) WITHOUT ROWID;

CREATE TABLE stored_edges (
    variant INTEGER NOT NULL REFERENCES stored_variants ON DELETE CASCADE,
    position INTEGER NOT NULL,
    caller TEXT NOT NULL,
    callee TEXT NOT NULL,
    PRIMARY KEY (variant, position)
) WITHOUT ROWID;

CREATE VIEW components AS
SELECT v.run, v.name AS variant, c.name, c.kind, c.nodes
FROM stored_variants v JOIN stored_components c ON c.variant = v.id;

CREATE VIEW edges AS
SELECT v.run, v.name AS variant, e.caller, e.callee
FROM stored_variants v JOIN stored_edges e ON e.variant = v.id;

-- These two views are defined in format_1_graph.sql, which is run first.
INSERT INTO stored_components SELECT * FROM format_1_components;
INSERT INTO stored_edges SELECT * FROM format_1_edges;
