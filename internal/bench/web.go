package main

func webSuite(*bench) {}
