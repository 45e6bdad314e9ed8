-- From format 1 to 2. A point also has its values in the first replication alone, from which the
-- account tells one run's story. They are null in the runs that were stored before.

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
