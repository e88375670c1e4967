# Every key that a workflow can have.
format: 1
name: everything
description: Not meant to be run
max_visits: 5
inputs:
  blank:
  short: 007
  pin: {default: "${secret.PIN}"}
  size: {type: integer, description: How many, default: 2, choices: [1, 2]}
steps:
  - open: {app: "https://shop.test/?q=${short}", restart: true, clear: true, permissions: [camera]}
  - id: first
    tap: {text: Add, role: button, in_row: {contains: Tea}, enabled: true, checked: false, index: -1}
    expect: {all: [{visible: Cart}, {not: {not_visible: {id: total}}}]}
    repeatable: false
    approve: true
    timeout: 1m30s
    max_visits: 3
    on_failure: last
  - double_tap: {regex: 'Item \d+ ${size}', selected: true, focused: false, value: ""}
    optional: true
  - long_press: 你好
    timeout: 0
  - type: {into: PIN, text: "${pin} $${plain}"}
  - set: {target: Wi-Fi, to: off}
  - press: enter
  - scroll: down
  - scroll: {direction: up, on: {role: list}}
  - scroll: {to: Save}
  - swipe: left
  - swipe: {direction: right, on: Tea}
  - read: {id: code, extract: '(\d{6})', secret: true}
    into: code
  - read: Total
    extract: '[\d.]+'
    secret: false
    into: total
  - read: {all: {id: name}, fields: {price: {id: price}}, scroll: false}
    into: rows
  - assert: {compare: {value: "${rows.0.price}", above: 1, below: "${total}", decimal: "."}}
  - assert: {compare: {name: total, contains: 5, matches: '^\d'}}
  - skill: send-message
    with: {contact: Bob, text: 17:00}
    timeout: 1m
  - wait: {any: [{new: {contains: "Re:"}}, {elapsed_seconds: 2.5}, {scene_contains_text: Later}]}
    since: first
    into: reply
  - wait: {approved: Go on?}
  - branch: {all: [{world_variable_equals: {name: reply, value: No}}, {step_result_success: first}]}
    since: first
    then: first
    else: last
  - goal: Find the order for ${blank}
    apps: Shop
    into: order
    schema:
      type: object
      required: [number]
      additionalProperties: false
      properties:
        number: {type: integer, minimum: 1}
        note: {type: [string, "null"], default: null}
        code: {$ref: "#/$defs/code"}
      $defs:
        code: {type: string, enum: [007, 12], pattern: '^\d+$'}
  - id: last
    screenshot: done
    next: end
finally:
  - branch: {platform: web}
    else: end
  - stop: Shop
