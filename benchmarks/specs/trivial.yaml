name: trivial
about: Next to no work in each run, so that its time is that of the study around it.

params: {x: 0}
run: {duration: 1}
blocks: {value: {type: source, value: $x}}
probes: {value: {from: value, store: false}}
metrics: {value: {type: final, of: value}}

study:
  random: {count: 2000, params: {x: {from: 0, to: 1}}}
