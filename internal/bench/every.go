package main

func everySuite(*bench) {}
