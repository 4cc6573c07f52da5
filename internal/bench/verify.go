package main

func verifySuite(*bench) {}
