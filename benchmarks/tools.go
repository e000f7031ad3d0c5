package main

import "context"

func tools(context.Context, *web) {}
