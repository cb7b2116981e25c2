modules:
  serial_order:
    about: >-
      Ordinal nodes that come on one at a time while `go` is on (Sandamirskaya and Schöner 2010). A
      step lasts until `next` rises, and the following one begins when that falls again. Memory
      nodes hold the place meanwhile. Withdrawing `go` starts afresh. Inputs run from 0 to 1.
    params:
      items: 3
      tau: 10 ms
      noise: 0
    inputs: {go: go, next: next}
    outputs: {step: ordinal, finished: finished}
    blocks:
      go: {type: sum, size: 1}
      next: {type: sum, size: 1}
      ordinal:
        {type: node, size: $items, tau: $tau, noise: $noise, resting_level: -16, self_excitation: 10, mutual: -10}
      memory:
        {type: node, size: $items, tau: $tau, noise: $noise, resting_level: -10, self_excitation: 6}
      finished: {type: node, tau: $tau, noise: $noise, resting_level: -4}
    connections:
      - {from: go, to: ordinal, weight: 10}
      - {from: next, to: ordinal, weight: -20}
      # A step is ready once the one before has been begun, and until it has been itself.
      - {from: memory, to: ordinal, function: "8*(concat(1, x)[:-1] - x)"}
      - {from: go, to: memory, weight: 6}
      - {from: ordinal, to: memory, weight: 6}
      - {from: "memory[-1]", to: finished, weight: 6}
      - {from: "ordinal[-1]", to: finished, weight: -10}
