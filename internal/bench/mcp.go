package main

func mcpSuite(*bench) {}
