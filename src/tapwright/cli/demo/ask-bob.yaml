name: ask-bob
description: Ask a contact a question, wait for the reply, and keep a picture of a yes
inputs:
  contact: {default: Bob}
  question: {default: "Coffee at five?"}
steps:
  - open: {app: Messages, restart: true}
  - id: ask
    skill: send-message
    with: {contact: "${contact}", text: "${question}"}
  - id: reply
    wait: {new: {contains: "Re:"}}
    since: ask
    into: answer
    timeout: 30s
  - id: agreed
    branch: {world_variable_equals: {name: answer, value: "Re: yes"}}
    then: picture
    else: end
  - id: picture
    screenshot: agreed
