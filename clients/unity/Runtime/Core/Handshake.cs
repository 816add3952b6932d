using System;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Security;
using System.Net.Sockets;
using System.Net.WebSockets;
using System.Security.Authentication;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using System.Text;
using System.Text.RegularExpressions;
using System.Threading;
using System.Threading.Tasks;

namespace Bodycue
{
    /// <summary>
    /// Opens a WebSocket. Mono's ClientWebSocket neither calls certificate callbacks nor says which status refused it,
    /// so the opening request is made here, and only the framing is left to the runtime.
    /// </summary>
    static class Handshake
    {
        const int LongestHead = 16384;

        /// <summary>The connection is closed when <paramref name="hangUp"/> is cancelled, and only then.</summary>
        public static async Task<WebSocket> Open(Address address, string target, string authority, CancellationToken hangUp)
        {
            Stream stream = new NetworkStream(await Dial(address.Uri, hangUp));
            if (address.Secure) stream = await Secure(stream, address, authority);
            var request = Encoding.ASCII.GetBytes(
                $"GET {target} HTTP/1.1\r\nHost: {address.Uri.Authority}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
                + $"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {Convert.ToBase64String(Guid.NewGuid().ToByteArray())}\r\n"
                + (address.Token == "" ? "" : $"Authorization: Bearer {address.Token}\r\n") + "\r\n");
            await stream.WriteAsync(request, 0, request.Length);

            var status = Regex.Match(await ReadHead(stream), @"^HTTP/1\.\d (\d{3})").Groups[1].Value;
            if (status == "101") return WebSocket.CreateFromStream(stream, false, null, Timeout.InfiniteTimeSpan);
            if (status == "401")
                throw new RefusedException($"{address} refused the token, or needs one: give the token that the service shows");
            if (status.StartsWith("4", StringComparison.Ordinal) && status != "408" && status != "429")
                throw new RefusedException($"{address} answered with HTTP {status}: check the URL and the filters");
            throw new IOException($"HTTP {status}");
        }

        static async Task<Socket> Dial(Uri uri, CancellationToken hangUp)
        {
            Exception failure = new IOException("the host has no address");
            var hosts = await Dns.GetHostAddressesAsync(uri.DnsSafeHost);
            foreach (var host in hosts.OrderBy(candidate => candidate.AddressFamily != AddressFamily.InterNetwork))
            {
                try
                {
                    var socket = new Socket(host.AddressFamily, SocketType.Stream, ProtocolType.Tcp) { NoDelay = true };
                    hangUp.Register(socket.Dispose);
                    await socket.ConnectAsync(host, uri.Port);
                    return socket;
                }
                catch (SocketException error)
                {
                    failure = error;
                }
            }
            throw failure;
        }

        static async Task<Stream> Secure(Stream stream, Address address, string authority)
        {
            var root = string.IsNullOrWhiteSpace(authority) ? null : ReadCertificate(authority);
            var distrusted = false;
            var secure = new SslStream(stream, false, (sender, certificate, chain, errors) =>
            {
                var signed = errors == SslPolicyErrors.RemoteCertificateChainErrors && root != null
                    && LeadsTo(root, new X509Certificate2(certificate), chain);
                distrusted = errors != SslPolicyErrors.None && !signed;
                return !distrusted;
            });
            try
            {
                await secure.AuthenticateAsClientAsync(address.Uri.DnsSafeHost, null, SslProtocols.Tls12, false);
            }
            catch (Exception) when (distrusted)
            {
                throw new RefusedException(
                    $"{address} is not trusted: its certificate must name that host, and be signed by the CA that you give");
            }
            return secure;
        }

        static bool LeadsTo(X509Certificate2 root, X509Certificate2 leaf, X509Chain offered)
        {
            using (var chain = new X509Chain())
            {
                chain.ChainPolicy.RevocationMode = X509RevocationMode.NoCheck;
                chain.ChainPolicy.VerificationFlags = X509VerificationFlags.AllowUnknownCertificateAuthority;
                chain.ChainPolicy.ExtraStore.Add(root);
                if (offered != null) chain.ChainPolicy.ExtraStore.AddRange(offered.ChainPolicy.ExtraStore);
                return chain.Build(leaf)
                    && chain.ChainElements[chain.ChainElements.Count - 1].Certificate.RawData.SequenceEqual(root.RawData);
            }
        }

        static X509Certificate2 ReadCertificate(string pem)
        {
            try
            {
                return new X509Certificate2(Encoding.ASCII.GetBytes(pem));
            }
            catch (CryptographicException)
            {
                throw new RefusedException("the certificate authority is not a PEM certificate");
            }
        }

        /// <summary>By the byte, so that none of the first message is taken with it.</summary>
        static async Task<string> ReadHead(Stream stream)
        {
            var head = new byte[LongestHead];
            for (var length = 1; length <= head.Length && await stream.ReadAsync(head, length - 1, 1) == 1; length++)
            {
                if (length >= 4 && Encoding.ASCII.GetString(head, length - 4, 4) == "\r\n\r\n")
                    return Encoding.ASCII.GetString(head, 0, length);
            }
            throw new IOException("closed");
        }
    }
}
