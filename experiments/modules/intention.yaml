modules:
  intention:
    about: >-
      A node that drives an action, and a node for its condition of satisfaction. The first is on
      while the task is. The second comes on when the condition is met meanwhile, ends the
      intention, and stays on until the task is withdrawn. Inputs run from 0 to 1.
    params:
      tau: 10 ms
      noise: 0
    inputs: {task: task, condition: condition}
    outputs: {intention: intention, satisfied: satisfied}
    blocks:
      task: {type: sum, size: 1}
      condition: {type: sum, size: 1}
      intention: {type: node, tau: $tau, noise: $noise, resting_level: -4, self_excitation: 2}
      satisfied: {type: node, tau: $tau, noise: $noise, resting_level: -14, self_excitation: 8}
    connections:
      - {from: task, to: intention, weight: 6}
      - {from: satisfied, to: intention, weight: -8}
      - {from: task, to: satisfied, weight: 8}
      - {from: intention, to: satisfied, weight: 4}
      - {from: condition, to: satisfied, weight: 4}
