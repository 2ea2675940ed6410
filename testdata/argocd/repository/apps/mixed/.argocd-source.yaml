# This file does not make its folder one sub-application.
{}
