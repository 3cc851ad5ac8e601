namespace Cairn {
  /// <summary>Why a server closed a connection.</summary>
  public enum GoodbyeReason {
    /// <summary>The server has not closed the connection, or did not say why.</summary>
    Unspecified = 0,
    /// <summary>The client sent what the protocol does not allow.</summary>
    Malformed = 1,
    /// <summary>The server speaks another version of the protocol.</summary>
    WrongVersion = 2,
    /// <summary>The client did not read what it was sent.</summary>
    TooSlow = 3,
    /// <summary>The server has all the clients that it may.</summary>
    Full = 4,
    /// <summary>The server is stopping.</summary>
    Shutdown = 5,
    /// <summary>The token is wrong, missing or out of date.</summary>
    BadToken = 6,
    /// <summary>The world was not polled for too long.</summary>
    Idle = 7,
    /// <summary>An operator or the script sent the client away.</summary>
    Kicked = 8,
    /// <summary>Too many clients have come from this address.</summary>
    TooManyFromAddress = 9,
    /// <summary>A request was longer than the server's limit.</summary>
    TooLarge = 10,
    /// <summary>The player is banned.</summary>
    Banned = 11,
    /// <summary>A gateway cannot reach its world, or that has restarted.</summary>
    Unavailable = 12,
  }
}
