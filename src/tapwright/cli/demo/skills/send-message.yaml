format: 1
name: send-message
description: Send a text message to a contact
parameters:
  contact: {type: string}
  text: {type: string}
steps:
  - tap: "${contact}"
    repeatable: true
    expect: {visible: Message}
  - type: {into: Message, text: "${text}"}
  - tap: Send
    expect: {new: "${text}"}
