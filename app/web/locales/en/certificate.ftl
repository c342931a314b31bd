certificate = HTTPS certificate
certificate-domain = Domain
certificate-expires = Expires
certificate-expired = Expired
certificate-renewal = Renews
certificate-next-try = Next try
certificate-now = Now
certificate-in-minutes = { $count ->
    [one] In 1 minute
   *[other] In { $count } minutes
}
certificate-in-hours = In { $count } hours
certificate-in-days = In { $count } days
certificate-detail = The last try ended with: { $detail }
certificate-retry = Try again now
certificate-warn-none = There is no certificate yet, so HTTPS doesn’t work. { $why }
certificate-warn-expired = The certificate has expired, so browsers refuse the site. { $why }
certificate-warn-overdue = The certificate is running out, and should have been renewed by now. { $why }
certificate-warn-renewal = The certificate still works, but could not be renewed. { $why }
certificate-cause-dns = The domain has no address in DNS. Add a record that points at this server.
certificate-cause-closed_port = The certificate authority could not reach port 80. Open it in the firewall, and check that the domain’s DNS records point at this server.
certificate-cause-other_server = Another server answered the certificate authority. Check that all the domain’s DNS records point at this server.
certificate-cause-rate_limited = The certificate authority has had too many requests for this domain, and has asked for a pause.
certificate-cause-unavailable = The certificate authority could not be reached, or is having trouble.
certificate-cause-refused = The certificate authority refused. The server’s log has its reason.
certificate-cause-local = The server could not make the order. Its log says why.
certificate-waiting = This site isn’t ready yet
certificate-ordering = It is getting its certificate for secure connections.
certificate-reloads = This page reloads by itself, and opens the site once it is ready.
