-- Each gate of the last complete run, with the figure that it was judged by.
SELECT variant, gate, verdict, mean, low, high
FROM gates
WHERE run = (SELECT max(run) FROM runs WHERE status = 'complete')
ORDER BY gate, variant;
