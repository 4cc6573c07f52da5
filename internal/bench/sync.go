package main

func syncSuite(*bench) {}
