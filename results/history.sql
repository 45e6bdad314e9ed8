-- How the gated metrics have moved over all complete runs of the last run's scenario.
SELECT DISTINCT variant, metric, run, started_at, mean, low, high, verdict
FROM runs JOIN gates USING (run)
WHERE status = 'complete' AND scenario = (SELECT scenario FROM runs ORDER BY run DESC LIMIT 1)
ORDER BY variant, metric, run;
