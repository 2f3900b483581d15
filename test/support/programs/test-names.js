// Preloaded into a binary under test. Every host name leads to loopback, so no request can leave the machine.
import dns from "node:dns";

const { lookup } = dns;
dns.lookup = (_name, ...rest) => lookup("127.0.0.1", ...rest);
