#!/usr/bin/env node
require("./load-agent.js")();
