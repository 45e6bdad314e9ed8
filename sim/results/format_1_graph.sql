-- Format 1 did not store components and edges, so these views derive them from the settings. They
-- have the columns of format 2's tables. They are temporary, so that a file can be read unchanged.
--
-- A setting's path is its component's name, a dot and its key in lower case. The name may have dots
-- of its own, but the key has none. Only a workload has `to`, and only a tier has `kind`.

CREATE TEMP VIEW format_1_tiers AS
SELECT variant, position, substr(path, 1, length(path) - length('.kind')) AS name,
       lower(value) AS kind
FROM stored_settings WHERE path GLOB '*.kind';

CREATE TEMP VIEW format_1_workloads AS
SELECT variant, position, substr(path, 1, length(path) - length('.to')) AS name,
       value AS callee
FROM stored_settings WHERE path GLOB '*.to';

-- `nodes` is a count such as "2k" or "2,000" (in which '_' or a space may stand for the comma), a
-- list such as "[a, b]", or a map of weights such as "{a: 1, b: null}", where null removes a node.
CREATE TEMP VIEW format_1_components AS
SELECT variant, position, name, 'workload' AS kind, NULL AS nodes FROM format_1_workloads
UNION ALL
SELECT t.variant, t.position, t.name, t.kind,
    CASE
        WHEN s.value IS NULL THEN 1
        WHEN substr(s.value, 1, 1) NOT IN ('[', '{') THEN CAST(round(
            CAST(replace(replace(replace(replace(replace(s.value,
                ',', ''), '_', ''), ' ', ''), char(0xa0), ''), char(0x202f), '') AS REAL) *
            CASE
                WHEN s.value LIKE '%k' OR s.value LIKE '%thousand' THEN 1e3
                WHEN s.value LIKE '%m' OR s.value LIKE '%million' THEN 1e6
                WHEN s.value GLOB '*[0-9.]' THEN 1
            END) AS INTEGER)
        -- Names were stored without quotes, so they cannot be counted if one has the separator.
        WHEN EXISTS (SELECT 1 FROM stored_metrics m
                     WHERE m.variant = t.variant AND m.name > t.name || '/'
                       AND m.name < t.name || '0' AND m.name GLOB '*, *.rate') THEN NULL
        ELSE 1 + (length(s.value) - length(replace(s.value, ', ', ''))) / length(', ')
               - (length(s.value) - length(replace(s.value, ': null', ''))) / length(': null')
    END
FROM format_1_tiers t
LEFT JOIN stored_settings s ON s.variant = t.variant AND s.path = t.name || '.nodes';

-- `to` and `next` mean the tier with exactly that name, or else the last whose name differs from it
-- only in case.
CREATE TEMP VIEW format_1_edges AS
SELECT variant, position, caller,
    coalesce(
        (SELECT t.name FROM format_1_tiers t WHERE t.variant = c.variant AND t.name = c.callee),
        (SELECT t.name FROM format_1_tiers t
         WHERE t.variant = c.variant AND t.name = c.callee COLLATE NOCASE
         ORDER BY t.position DESC)) AS callee
FROM (SELECT variant, position, name AS caller, callee FROM format_1_workloads
      UNION ALL
      SELECT variant, position, substr(path, 1, length(path) - length('.next')), value
      FROM stored_settings WHERE path GLOB '*.next') c;
