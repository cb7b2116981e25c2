# Ten million samples with one peak a step wide: for timing `tectum report`.
name: long_trace
run: {duration: 10000 s, dt: 1 ms}
blocks:
  x: {type: source, value: "sin(t/300) + normal(0, 0.1) + 5*(step == 7654321)"}
probes: {x: x}
metrics: {top: {type: max, of: x}}
