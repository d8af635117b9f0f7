# The label is wrong on purpose: docs/repair.md refutes it and repairs the task.
format_version: "2.0"
input_files:
  - Weekday/
properties:
  - property_file: valid-assert.prp
    expected_verdict: true
options:
  language: Java
